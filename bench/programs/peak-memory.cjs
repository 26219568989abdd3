// Loaded with --require. Reports the most memory that the process, with all its threads, ever held.
const { writeFileSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

if (isMainThread)
  process.on('exit', () =>
    writeFileSync(3, JSON.stringify({ megabytes: process.resourceUsage().maxRSS / 1024 })),
  );
