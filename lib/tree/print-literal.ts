import { escapeControls } from '../errors/display.js';
import { typeLabel } from '../types/traits.js';
import type { SqlType } from '../types/types.js';
import { formatDecimal } from '../values/decimal.js';
import { intervalText } from '../values/time/interval-fields.js';
import type { Int64, Value } from '../values/value.js';

const NUMBER_SUFFIXES = { tinyint: 'Y', smallint: 'S', int: '', bigint: 'L', float: 'F', double: 'D' };

/** A value of one of the types that have literals, as SQL that gives the same value and type. */
export function printLiteral(type: SqlType, value: Value): string {
  if (value === null) return 'NULL';
  switch (type.kind) {
    case 'tinyint':
    case 'smallint':
    case 'int':
    case 'bigint':
    case 'float':
    case 'double':
      return `${Object.is(value, -0) ? '-0' : value}${NUMBER_SUFFIXES[type.kind]}`;
    case 'decimal':
      return `${formatDecimal(value as bigint, type.scale)}${type.scale === 0 ? 'BD' : ''}`;
    case 'boolean':
      return value ? 'TRUE' : 'FALSE';
    case 'binary':
      return `X'${Buffer.from(value as Uint8Array).toString('hex')}'`;
    case 'yearMonth':
    case 'dayTime':
      return intervalText(value as Int64, type);
    case 'calendarInterval':
      return `CAST(${printText(value as string)} AS INTERVAL)`;
    default:
      return printText(String(value));
  }
}

export function printText(text: string): string {
  return `'${escapeControls(text.replace(/['\\]/g, '\\$&'))}'`;
}

/** The name, in backticks unless it is a plain word. */
export function printName(name: string): string {
  return /^[a-z_]\w*$/i.test(name) ? name : backticked(name);
}

export function backticked(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

/** The type as DDL. Unlike `typeLabel`, it quotes the names of fields that need it. */
export function printType(type: SqlType, name = printName): string {
  switch (type.kind) {
    case 'array':
      return `ARRAY<${printType(type.element, name)}>`;
    case 'map':
      return `MAP<${printType(type.key, name)}, ${printType(type.value, name)}>`;
    case 'struct':
      return `STRUCT<${type.fields.map((field) => `${name(field.name)}: ${printType(field.type, name)}`).join(', ')}>`;
    default:
      return typeLabel(type);
  }
}
