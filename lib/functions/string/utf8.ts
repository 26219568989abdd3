/** A STRING is decoded already, so only BINARY can hold bad bytes. Text can hold half of a surrogate pair. */
import { excerpt } from '../../errors/display.js';
import { rowError } from '../../errors/error.js';
import { isUtf8 } from '../../platform/utf8.js';
import { BINARY, BOOLEAN, type SqlType, STRING } from '../../types/types.js';
import { asBuffer, fromUtf8 } from '../../values/text.js';
import type { ValueOf } from '../../values/value.js';
import { type Definition, fixed, type ScalarDefinition, scalar } from '../definition.js';
import { exactly } from '../parameters.js';

type Source = string | Uint8Array;

const isValid = (source: Source): boolean =>
  typeof source === 'string' ? !/\p{Cs}/u.test(source) : isUtf8(source);

const mended = (source: Source): string =>
  typeof source === 'string' ? source.replace(/\p{Cs}/gu, '\ufffd') : fromUtf8(source);

function validated(source: Source): string {
  if (isValid(source)) return mended(source);
  const shown =
    typeof source === 'string' ? JSON.stringify(source) : `X'${asBuffer(source).toString('hex')}'`;
  throw rowError('INVALID_UTF8_STRING', `The value ${excerpt(shown)} is not valid UTF-8.`, {
    hint: 'try_validate_utf8 gives NULL for such values, and make_valid_utf8 mends them.',
  });
}

function onTextOrBytes<Returns extends SqlType>(
  returns: Returns,
  kernel: (source: Source) => ValueOf<Returns> | null,
): ScalarDefinition['signatures'] {
  return [fixed([STRING], returns, kernel), fixed([exactly(BINARY)], returns, kernel)];
}

export const utf8Functions: readonly Definition[] = [
  scalar({
    name: 'is_valid_utf8',
    parameters: ['value'],
    summary: 'Whether a value is valid UTF-8. Pass bytes as BINARY: a cast to STRING already mends them.',
    examples: [["is_valid_utf8(X'61FF')", 'false']],
    signatures: onTextOrBytes(BOOLEAN, isValid),
  }),
  scalar({
    name: 'make_valid_utf8',
    parameters: ['value'],
    summary: 'The text, with U+FFFD for each part that is not valid UTF-8.',
    examples: [["hex(make_valid_utf8(X'61FF'))", '"61EFBFBD"']],
    signatures: onTextOrBytes(STRING, mended),
  }),
  scalar({
    name: 'validate_utf8',
    parameters: ['value'],
    summary: 'The text. A value that is not valid UTF-8 is an error.',
    examples: [["validate_utf8(X'C3A9')", '"é"']],
    signatures: onTextOrBytes(STRING, validated),
  }),
  scalar({
    name: 'try_validate_utf8',
    parameters: ['value'],
    summary: 'The text, or NULL where it is not valid UTF-8.',
    examples: [["try_validate_utf8(X'61FF')", 'null']],
    signatures: onTextOrBytes(STRING, (source) => (isValid(source) ? mended(source) : null)),
  }),
];
