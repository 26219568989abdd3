import { queryError } from '../errors/error.js';
import { closureFor } from '../evaluate/closures.js';
import { constantValue } from '../evaluate/index.js';
import { layoutOf } from '../evaluate/layout.js';
import type { Expr } from '../tree/expression.js';
import type { FrameOffset } from '../tree/plan.js';
import { printSyntax } from '../tree/print-syntax.js';
import type { Frame, FrameBound, WindowSpec } from '../tree/query.js';
import type { Syntax } from '../tree/syntax.js';
import { commonType } from '../types/coercion.js';
import { isIntegral, isInterval, isNumeric, isText, isUntyped } from '../types/traits.js';
import { BIGINT, decimalType, MAX_PRECISION, NUMBER, type SqlType, TIMESTAMP } from '../types/types.js';
import type { Present } from '../values/value.js';
import type { Builder } from './builder.js';
import { at } from './context.js';
import { type Environment, resolve } from './expression.js';

interface ResolvedFrame {
  readonly frame: Frame<FrameOffset>;
  /** The sort keys. A RANGE frame widens its key, so that the frame's edges have the key's type. */
  readonly orderBy: readonly Expr[];
  /** Equal for equal frames. */
  readonly description: string;
}

export function resolveFrame(spec: WindowSpec, env: Environment): ResolvedFrame {
  const { builder } = env.context;
  const { unit, start, end }: Frame<Syntax> = spec.frame ?? {
    unit: spec.orderBy.length > 0 ? 'range' : 'rows',
    start: { kind: 'unbounded' },
    end: { kind: spec.orderBy.length > 0 ? 'current' : 'unbounded' },
  };
  if (start.kind === 'following' && end.kind !== 'following' && end.kind !== 'unbounded') {
    throw queryError('DATATYPE_MISMATCH', 'This frame ends before it starts.', { span: spec.span });
  }
  const offsets = [start, end].flatMap((bound) =>
    'offset' in bound ? [constantOffset(bound.offset, env)] : [],
  );
  let orderBy = spec.orderBy.map(({ expression }) => builder.sortable(resolve(expression, env)));
  const [key] = orderBy;
  if (
    unit === 'range' &&
    orderBy.length !== 1 &&
    (offsets.length > 0 || (orderBy.length === 0 && start.kind !== end.kind))
  ) {
    throw queryError('DATATYPE_MISMATCH', 'This RANGE frame needs exactly one ORDER BY key.', {
      span: spec.span,
    });
  }
  const measured = (offset: Expr): Expr => inUnitsOf(key.type, offset, builder);
  if (unit === 'range' && offsets.length > 0)
    orderBy = [builder.cast(key, rangeKeyType(builder, key, offsets.map(measured)))];

  const resolveBound = (bound: FrameBound<Syntax>): FrameBound<FrameOffset> => {
    if (!('offset' in bound)) return bound;
    const amount = constantOffset(bound.offset, env);
    if (unit === 'rows') return { kind: bound.kind, offset: at(bound.offset.span, () => rowCount(amount)) };
    const sign = (bound.kind === 'preceding') === spec.orderBy[0].descending ? '+' : '-';
    return { kind: bound.kind, offset: shifter(builder, orderBy[0].type, sign, measured(amount)) };
  };
  const describe = (bound: FrameBound<Syntax>): string =>
    'offset' in bound ? `${printSyntax(bound.offset)} ${bound.kind}` : bound.kind;
  const frame = { unit, start: resolveBound(start), end: resolveBound(end) };
  return { frame, orderBy, description: `${unit} ${describe(start)} ${describe(end)}` };
}

function constantOffset(syntax: Syntax, env: Environment): Expr {
  const offset = resolve(syntax, env);
  if ((constantValue(offset) ?? null) !== null) return offset;
  throw queryError('DATATYPE_MISMATCH', 'The offset of a frame must be a constant that is not NULL.', {
    span: syntax.span,
  });
}

function rowCount(amount: Expr): number {
  const count =
    isIntegral(amount.type) || amount.type.kind === 'cell' ? Number(constantValue(amount)) : Number.NaN;
  if (Number.isInteger(count) && count >= 0) return count;
  throw queryError('DATATYPE_MISMATCH', 'The offset of a ROWS frame must be a whole number, 0 or more.');
}

/** Spark casts an offset to its key's type: a FLOAT frame is found in FLOAT arithmetic, and a finer fraction is lost. */
function inUnitsOf(key: SqlType, offset: Expr, builder: Builder): Expr {
  if (!isNumeric(key) || !isNumeric(offset.type)) return offset;
  if (key.kind !== 'decimal') return builder.cast(offset, isIntegral(key) ? BIGINT : key);
  const isExact = offset.type.kind === 'decimal' ? offset.type.scale <= key.scale : isIntegral(offset.type);
  return isExact ? offset : builder.cast(offset, key);
}

function rangeKeyType(builder: Builder, key: Expr, offsets: readonly Expr[]): SqlType {
  if (isUntyped(key.type) || isText(key.type)) return isInterval(offsets[0].type) ? TIMESTAMP : NUMBER;
  const edges = offsets.map((offset) => builder.call('+', [key, offset]).type);
  const type = edges.reduce((wider, edge) => commonType(wider, edge) ?? edge, key.type);
  if (type.kind === 'decimal') return decimalType(MAX_PRECISION, type.scale);
  return isIntegral(type) ? BIGINT : type;
}

function shifter(builder: Builder, type: SqlType, sign: '+' | '-', amount: Expr): (key: Present) => Present {
  const key = builder.column('key', type);
  const edge = closureFor(builder.cast(builder.call(sign, [key, amount]), type), layoutOf([key]));
  return (value) => edge([value]) as Present;
}
