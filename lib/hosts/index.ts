// What the library needs of its host. The web build takes index.web.ts instead.
export { NODE_HOST as HOST } from './node/host.js';
export { closeSource } from './node/neighbours.js';
export { wholeFile } from './node/source.js';
