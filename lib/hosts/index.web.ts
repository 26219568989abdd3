export { WEB_HOST as HOST, wholeFile } from './web/host.js';

/** A ReadableStream is cancelled by its iterator. */
export function closeSource(): void {}
