import { escapeControls, excerpt } from '../errors/display.js';
import { SqlxError } from '../errors/error.js';
import type { Warning } from '../errors/warnings.js';
import { lazyPackage } from '../platform/packages.js';
import { showsColor } from './output.js';
import { STDERR } from './usage.js';

const picocolors = lazyPackage<typeof import('picocolors')>('picocolors');

const RECORD_EXCERPT = 160;

let written = Promise.resolve();
let clearLine = (): void => undefined;

/** Names what takes the progress bar away before a message is written. */
export function beforeEachMessage(clear: () => void): void {
  clearLine = clear;
}

/** Text that cannot drive a terminal, with its line breaks kept. */
export function escapeLines(text: string): string {
  return text.split('\n').map(escapeControls).join('\n');
}

function paint(color: 'red' | 'yellow', text: string): string {
  return showsColor(STDERR) ? picocolors().createColors(true)[color](text) : text;
}

function write(label: string, text: string): void {
  const { stderr } = process;
  // With standard error closed, there is nowhere left to report that.
  if (stderr.listenerCount('error') === 0) stderr.on('error', () => undefined);
  clearLine();
  written = new Promise((resolve) => stderr.write(`sqlx: ${label}${escapeLines(text)}\n`, () => resolve()));
}

/** Resolves once every message has left the process. */
export function messagesWritten(): Promise<void> {
  return written;
}

export function tell(text: string): void {
  write('', text);
}

export function warn({ code, message }: Warning): void {
  write(`${paint('yellow', `warning [${code}]`)} `, message);
}

export function reportError(error: unknown): void {
  const label = (code: string): string => `${paint('red', `error [${code}]`)} `;
  if (error instanceof SqlxError) {
    write(label(error.code), withRecord(error));
  } else {
    const trace = error instanceof Error ? error.stack : error;
    write(label('INTERNAL_ERROR'), `This is a fault in sqlx itself. Please report it.\n${trace}`);
  }
}

/** The message, with the start of the record under its first line. */
function withRecord({ message, record }: SqlxError): string {
  const text = record instanceof Uint8Array ? Buffer.from(record).toString() : record;
  if (typeof text !== 'string' || text === '') return message;
  const [first, ...rest] = message.split('\n');
  return [first, `  ${excerpt(text, RECORD_EXCERPT)}`, ...rest].join('\n');
}
