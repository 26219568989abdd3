// The longest tests go first.
import './state.js';
import './group.js';
import './examples.js';
import './delivery.js';
import './transactions.js';
