import { formatDouble } from '../../values/floating.js';
import { type JsonNode, JsonNumber } from './json-tree.js';

/** Text in quotes, with Spark's escapes: their hexadecimal digits are capitals. */
export function jsonString(text: string): string {
  const json = JSON.stringify(text);
  if (json.length === text.length + 2) return json;
  return json.replace(/\\(?:u(.{4})|.)/g, (spelling, hex?: string) =>
    hex ? `\\u${hex.toUpperCase()}` : spelling,
  );
}

/** JSON has no spelling for NaN or an infinity, so Spark quotes them. */
export function jsonNumber(text: string): string {
  return /\d$/.test(text) ? text : `"${text}"`;
}

function escapeSurrogates(json: string): string {
  return json.replace(/[\ud800-\udfff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Part of a document as Spark writes it out again: fractions as DOUBLEs, and emoji as escapes. */
export function rewritten(node: JsonNode): string {
  if (typeof node === 'string') return escapeSurrogates(jsonString(node));
  if (node === null || typeof node === 'boolean') return String(node);
  if (Array.isArray(node)) return `[${node.map(rewritten).join(',')}]`;
  if (node instanceof JsonNumber) {
    return node.isWhole ? node.text.replace(/^-0$/, '0') : jsonNumber(formatDouble(Number(node.text)));
  }
  return `{${node.members.map(([key, value]) => `${rewritten(key)}:${rewritten(value)}`).join(',')}}`;
}

/** Text as it is, and anything else as JSON. */
export function contentText(node: JsonNode): string {
  return typeof node === 'string' ? node : rewritten(node);
}

/** The layout of Spark's `pretty` option: a line for each member, and arrays run on. */
export function indented(node: JsonNode, margin = '\n'): string {
  if (typeof node === 'string') return jsonString(node);
  if (node === null || typeof node === 'boolean') return String(node);
  if (node instanceof JsonNumber) return node.text;
  if (Array.isArray(node)) return `[${node.map((element) => ` ${indented(element, margin)}`).join(',')} ]`;
  const inner = `${margin}  `;
  const members = node.members.map(
    ([key, value]) => `${inner}${jsonString(key)} : ${indented(value, inner)}`,
  );
  return members.length === 0 ? '{ }' : `{${members.join(',')}${margin}}`;
}
