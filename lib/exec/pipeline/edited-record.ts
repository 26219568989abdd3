import { type Column, callOf, type Expr, isVolatile, textOf } from '../../tree/expression.js';

/** A record less some fields and with some more after its own, as in `SELECT * EXCEPT (a), f(b) AS c`. */
export interface RecordEdit {
  readonly record: Column;
  readonly dropped: readonly string[];
  readonly added: readonly { readonly name: string; readonly value: Expr }[];
}

const isPlainName = (name: string | undefined): name is string => /^[a-z_]\w{0,100}$/i.test(name ?? '');

export function recordEditIn(expr: Expr): RecordEdit | undefined {
  const assembled = callOf(expr, 'record');
  const [star = '*', ...names] = assembled?.prepared.map(textOf) ?? [];
  const [first, ...values] = assembled?.children ?? [expr];
  const dropped: (string | undefined)[] = [];
  let record = first;
  for (let call = callOf(record, 'except'); call; call = callOf(record, 'except')) {
    dropped.push(textOf(call.prepared[0]));
    [record] = call.children;
  }
  const isEdit = record !== expr && star === '*' && names.length === values.length && !isVolatile(expr);
  if (!isEdit || record.kind !== 'column' || !dropped.every(isPlainName) || !names.every(isPlainName))
    return undefined;
  if (new Set(names).size < names.length) return undefined;
  return { record, dropped, added: names.map((name, index) => ({ name, value: values[index] })) };
}
