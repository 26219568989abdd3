import { escapeControls, quoted } from '../../errors/display.js';
import { raiseWarning } from '../../errors/warnings.js';
import { VARIANT } from '../../types/types.js';
import { plainTextFor } from '../../values/json/write.js';
import { membersFor } from '../records.js';
import type { RowWriter, WriterOptions } from '../writer.js';

const NOT_BARE = /^$|[\s"=\\\p{Cc}\p{Bidi_Control}]/u;
const NOT_IN_KEY = /^$|[\s"=\p{Cc}\p{Bidi_Control}]/gu;

/** Writes `key=value` pairs, a row a line. NULL is nothing after the sign, and empty text is `""`. */
export function logfmtWriter(options: WriterOptions): RowWriter {
  const membersOf = membersFor(options);
  const textOf = plainTextFor(VARIANT, options.settings);
  return {
    independentRows: true,
    begin() {},
    write(row) {
      const pairs = Array.from(
        membersOf(row),
        ([name, value]) => `${keyFor(name)}=${value === null ? '' : spelled(textOf(value))}`,
      );
      options.output.text(`${pairs.join(' ')}\n`);
    },
    end() {},
  };
}

function spelled(text: string): string {
  return NOT_BARE.test(text) ? escapeControls(JSON.stringify(text)) : text;
}

/** logfmt has no way to quote a key. */
function keyFor(name: string): string {
  const key = name.replace(NOT_IN_KEY, '_');
  if (key !== name) {
    raiseWarning(
      'KEY_RENAMED',
      () =>
        `A key of logfmt cannot be spelt ${quoted(name)}, so it is written ${quoted(key)}. Name it with AS.`,
    );
  }
  return key;
}
