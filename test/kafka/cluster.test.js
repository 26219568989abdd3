import t from 'tap';

// The tests spend their time waiting for groups to form, so several run at once, and the longest go first.
t.jobs = 8;
t.setTimeout(0);

await import('./state.js');
await import('./group.js');
await import('./delivery.js');
await import('./transactions.js');
await import('./examples.js');
