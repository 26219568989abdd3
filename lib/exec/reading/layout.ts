import { runError, withHint } from '../../errors/error.js';
import type { Warning } from '../../errors/warnings.js';
import { formatByOptions } from '../../formats/detect.js';
import type { FileInput, RandomAccess, SourceLayout, StreamInput } from '../../formats/format.js';
import { checkInput, formatByName, inputFormatOf, inputNamed } from '../../formats/index.js';
import { lookalikeHint } from '../../formats/lookalikes.js';
import type { InputOptions } from '../../formats/options.js';
import type { Files, Host } from '../host.js';
import type { ByteSource } from './source.js';

/** Up to here each chunk is looked at as it comes. Past it, only each doubling, to keep the time linear. */
const EAGER_BYTES = 256 * 1024;

export const READ_AS_CSV = 'INPUT_READ_AS_CSV';

/** Reads as much of a source as shows how it is written. */
export async function layoutOf(
  source: ByteSource,
  options: InputOptions,
  host: Host,
): Promise<SourceLayout | 'empty'> {
  const chunks: Uint8Array[] = [];
  let [size, examined] = [0, 0];
  try {
    const fileInputAt = (head: Buffer): FileInput | undefined => fileInputOf(source.name, head, options);
    const named = fileInputAt(Buffer.alloc(0));
    if (named) return await fileLayoutOf(source, named, options, host);
    for await (const chunk of source.read('peek')) {
      size += chunk.length;
      chunks.push(Buffer.from(chunk));
      if (size > EAGER_BYTES && size < 2 * examined) continue;
      examined = size;
      const head = Buffer.concat(chunks);
      const found = fileInputAt(head);
      if (found) return await fileLayoutOf(source, found, options, host);
      const layout = layoutAt(source.name, head, false, options);
      if (layout) return layout;
    }
    return layoutAt(source.name, Buffer.concat(chunks), true, options) as SourceLayout | 'empty';
  } catch (error) {
    throw host.readError(error, source.name);
  }
}

/** The format of a source that starts with `head`, if it is one that is read at any offset. */
export function fileInputOf(
  name: string | undefined,
  head: Buffer,
  options: InputOptions,
): FileInput | undefined {
  const format = inputFormatOf(name, head, false, options);
  const input = format && inputNamed(format);
  return input?.access === 'file' ? input : undefined;
}

/** The layout of a stream that starts with `head`, or undefined until enough of it has come. */
export function layoutAt(
  name: string | undefined,
  head: Buffer,
  ended: boolean,
  options: InputOptions,
): SourceLayout | 'empty' | undefined {
  const format = inputFormatOf(name, head, ended, options);
  if (!format) return undefined;
  checkInput(format, options);
  // Whatever is not known for anything else is read as CSV.
  const isGuess = format === 'csv' && !formatByOptions(options, formatByName(name ?? ''));
  const hint = isGuess ? lookalikeHint(head.toString(undefined, 0, EAGER_BYTES).trim()) : undefined;
  try {
    const layout = (inputNamed(format) as StreamInput).inspect(head, ended, options);
    if (!hint || typeof layout !== 'object') return layout;
    return { ...layout, notes: [{ code: READ_AS_CSV, message: `The input is read as CSV. ${hint}` }] };
  } catch (error) {
    throw hint ? withHint(error, hint) : error;
  }
}

async function fileLayoutOf(
  source: ByteSource,
  input: FileInput,
  options: InputOptions,
  host: Host,
): Promise<SourceLayout> {
  if (source.copy) return input.inspect(await source.copy(), options);
  const [{ seekable }, files] = [source, host.files as Files];
  if (!seekable) {
    throw runError('IO_ERROR', 'Parquet is read from its end, so the file cannot be compressed as a whole.', {
      hint: 'Decompress it first, to a file or a pipe.',
    });
  }
  const handle = files.open(seekable.path);
  try {
    return input.inspect(randomAccess(files, handle, seekable.size), options);
  } finally {
    files.close(handle);
  }
}

export function randomAccess(files: Files, handle: number, size: number): RandomAccess {
  return {
    size,
    read(offset, length) {
      const bytes = new Uint8Array(Math.max(0, Math.min(length, size - offset)));
      for (let done = 0; done < bytes.length; ) {
        const count = files.read(handle, bytes.subarray(done), offset + done);
        if (count === 0) throw shrunk();
        done += count;
      }
      return bytes;
    },
  };
}

export function shrunk(): Error {
  return runError('IO_ERROR', 'The file was truncated while it was being read, so rows are missing.');
}

export function notesOf(layout: SourceLayout | 'empty', source: string | undefined): Warning[] {
  const notes = layout === 'empty' ? [] : layout.notes;
  return notes.map(({ code, message }) => ({ code, message: source ? `${source}: ${message}` : message }));
}
