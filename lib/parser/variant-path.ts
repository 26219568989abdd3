import type { Syntax } from '../tree/syntax.js';
import { STRING } from '../types/types.js';
import type { TokenCursor } from './cursor.js';
import { unexpected } from './diagnose.js';
import { parseName } from './names.js';
import { call, literal } from './nodes.js';
import { parseText } from './text-literal.js';

/** `base:a.b[0]['c d']` is `variant_get(base, "$.a.b[0]['c d']")`, named by its last key. */
export function parseVariantPath(cursor: TokenCursor, base: Syntax): Syntax {
  const { start } = cursor.advance();
  let path = '$';
  let label: string | undefined;
  do {
    if (!cursor.accept('[')) {
      label = parseName(cursor);
      path += `.${label}`;
      continue;
    }
    if (cursor.token.kind === 'string') {
      label = parseText(cursor).value;
      path += label.includes("'") ? `["${label}"]` : `['${label}']`;
    } else if (/^\d+$/.test(cursor.token.text)) {
      path += `[${cursor.advance().text}]`;
    } else {
      throw unexpected(cursor, 'a whole number, or a key in quotes');
    }
    cursor.expect(']');
  } while (cursor.at('[') || cursor.accept('.'));
  const children = [base, literal(STRING, path, cursor.spanFrom(start))];
  return { ...call('variant_get', children, cursor.spanFrom(base.span.start)), ...(label && { label }) };
}
