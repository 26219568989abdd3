import { didYouMean, excerpt } from '../errors/display.js';
import type { Program } from '../exec/program.js';
import type { Statement } from '../exec/statement.js';
import { decidesPlan } from '../exec/statement.js';
import { fromHost } from '../formats/objects/from-host.js';
import { builtInCall, type Literal, literal, NULL } from '../tree/expression.js';
import { isNested, typeKey } from '../types/traits.js';
import { INT, VARIANT } from '../types/types.js';
import { exactKey } from '../values/key.js';
import { ownType, ownValue } from '../values/variant.js';
import { BY_NAME, checkAgainst, invalidOption } from './check-options.js';
import type { CallOptions } from './options.js';

type Values = Map<string, Literal>;

const MOST_TESTERS_KEPT = 32;

/** A parameter is typed as the literal of its value would be. Arrays and objects are VARIANTs. */
function literalOf(value: unknown): Literal {
  if (typeof value === 'number' && (value | 0) === value) return literal(INT, value | 0);
  const variant = fromHost(value);
  if (variant === null) return NULL;
  return isNested(ownType(variant))
    ? literal(VARIANT, variant)
    : literal(ownType(variant), ownValue(variant));
}

export function literalsOf(params: CallOptions['params'] = {}): Values {
  const values: Values = new Map();
  for (const name of Object.keys(params))
    if (params[name] !== undefined) values.set(name, literalOf(params[name]));
  return values;
}

/** Serves the calls that bring their own `params`. */
export class CallParameters<Tester> {
  /** The values of the call that is being answered, which the testers `byTypes` read. */
  private current: Values = new Map();
  /** Null says that the values themselves matter. */
  private readonly byTypes = new Map<string, Tester | null>();
  private readonly byValues = new Map<string, Tester>();

  constructor(
    private readonly statement: Statement,
    private readonly makeTester: (program: Program) => Tester,
  ) {}

  statementFor(params: CallOptions['params']): Statement {
    return params ? this.statement.withValues(this.checked(params)) : this.statement;
  }

  testerFor(call: CallOptions): Tester {
    checkAgainst({ params: BY_NAME }, call);
    const values = this.checked(call.params);
    this.current = values;
    let types = '';
    for (const [name, { type }] of values) types += `${name} ${typeKey(type)}\n`;
    const isPlain = ![...values.values()].some(decidesPlan);
    return (
      (isPlain ? cached(this.byTypes, types, () => this.testerForTypes(values)) : undefined) ??
      cached(
        this.byValues,
        types + JSON.stringify([...values.values()].map(({ value }) => exactKey(value))),
        () => this.makeTester(this.statement.withValues(values).programFor()),
      )
    );
  }

  private testerForTypes(values: Values): Tester | null {
    const template = this.statement.templateFor(values);
    // What is computed from a table is computed once, and would keep the first call's value.
    if (!template || template.holdsPlaceholder) return null;
    return this.makeTester(
      template.filledWith((name, type) =>
        builtInCall(`:${name}`, type, [], () => (this.current.get(name) as Literal).value),
      ),
    );
  }

  private checked(params: CallOptions['params']): Values {
    const values = literalsOf(params);
    const known = this.statement.parts.params;
    for (const name of values.keys())
      if (!known.has(name))
        throw invalidOption(`The query has no parameter :${excerpt(name)}.`, didYouMean(name, known.keys()));
    return values;
  }
}

function cached<Item>(items: Map<string, Item>, key: string, make: () => Item): Item {
  if (!items.has(key)) {
    if (items.size === MOST_TESTERS_KEPT) items.clear();
    items.set(key, make());
  }
  return items.get(key) as Item;
}
