import { escapeControls, excerpt } from '../errors/display.js';
import { SqlxError } from '../errors/error.js';
import { lazyPackage } from '../errors/lazy.js';
import type { Warning } from '../stream/options.js';
import { showsColor } from './output.js';

const picocolors = lazyPackage<typeof import('picocolors')>('picocolors');

const STDERR = 2;
const RECORD_EXCERPT = 160;

let written = Promise.resolve();

function paint(color: 'red' | 'yellow' | 'dim', text: string): string {
  return showsColor(STDERR) ? picocolors().createColors(true)[color](text) : text;
}

function write(label: string, text: string): void {
  const { stderr } = process;
  // With standard error closed, there is nowhere left to report that.
  if (stderr.listenerCount('error') === 0) stderr.on('error', () => undefined);
  const safe = text.split('\n').map(escapeControls).join('\n');
  written = new Promise((resolve) => stderr.write(`sqlx: ${label}${safe}\n`, () => resolve()));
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
  if (typeof record !== 'string' || record === '') return message;
  const [first, ...rest] = message.split('\n');
  return [first, `  ${excerpt(record, RECORD_EXCERPT)}`, ...rest].join('\n');
}
