import type { Call, Expr } from '../tree/expression.js';
import type { Value } from '../values/value.js';
import { compileFunction } from './compile.js';
import { blame, type Evaluator, type Layout, locate } from './layout.js';

// The generated text holds no word of the query or the data: only this file's own fragments and
// numbered names. Every literal and kernel arrives by reference, in `constants`.

/** The generated name of each variable in scope. */
type Names = ReadonlyMap<string, string>;

export function generateEvaluator(expr: Expr, layout: Layout): Evaluator | undefined {
  const source = new Source(layout);
  return source.compile(`return ${source.of(expr, new Map())};`);
}

/** Gives a function that computes each expression into `into`, and returns it. */
export function generateProjector(
  exprs: readonly Expr[],
  layout: Layout,
  into: Value[],
  start: number,
): ((row: readonly Value[]) => Value[]) | undefined {
  const source = new Source(layout);
  const target = source.constant(into);
  const stores = exprs.map((expr, index) => `${target}[${start + index}] = ${source.of(expr, new Map())};`);
  return source.compile(`${stores.join('\n')} return ${target};`);
}

class Source {
  private readonly constants: unknown[] = [];
  private readonly calls: Call[] = [];
  private readonly locals = ['running'];
  private readonly shared = new Map<string, string>();
  private readonly explain = this.constant((error: unknown, running: number) =>
    blame(error, this.calls[running]),
  );

  constructor(private readonly layout: Layout) {}

  compile<Result>(body: string): ((row: readonly Value[]) => Result) | undefined {
    return compileFunction(`(row) => { let ${this.locals}; ${this.guarded(body)} }`, this.constants);
  }

  constant(value: unknown): string {
    return `c${this.constants.push(value) - 1}`;
  }

  of(expr: Expr, names: Names): string {
    const children = (): string[] => expr.children.map((child) => this.of(child, names));
    switch (expr.kind) {
      case 'literal':
        return this.constant(expr.value);
      case 'column': {
        const place = locate(this.layout, expr);
        return typeof place === 'number' ? `row[${place}]` : `${this.constant(place)}()`;
      }
      case 'variable':
        return names.get(expr.name) as string;
      case 'call':
        return this.call(expr, children());
      case 'and':
      case 'or':
        return this.logical(expr.kind === 'or', children());
      case 'case': {
        const marks = (index: number): string => (index % 2 === 0 ? ' === true ? ' : ' : ');
        return `(${children().reduce((text, branch, index) => text + marks(index - 1) + branch)})`;
      }
      case 'coalesce':
        return `(${children().join(' ?? ')})`;
      case 'let': {
        const local = this.local();
        const body = this.of(expr.children[1], new Map(names).set(expr.name, local));
        return `(${local} = ${this.of(expr.children[0], names)}, ${body})`;
      }
      case 'shared': {
        const local = this.shared.get(expr.name) ?? this.local();
        this.shared.set(expr.name, local);
        return `(${local} === undefined ? (${local} = ${children()[0]}) : ${local})`;
      }
      case 'lambda': {
        const own = expr.parameters.map((name): [string, string] => [name, this.local()]);
        const body = this.of(expr.children[0], new Map([...names, ...own]));
        return `((${own.map(([, local]) => local)}) => { ${this.guarded(`return ${body};`)} })`;
      }
      default:
        throw new Error(`A ${expr.kind} node has no value of its own.`);
    }
  }

  /** Blames an error on the call that was running. */
  private guarded(body: string): string {
    return `try { ${body} } catch (error) { throw ${this.explain}(error, running); }`;
  }

  private local(): string {
    this.locals.push(`v${this.locals.length}`);
    return this.locals[this.locals.length - 1];
  }

  private logical(decisive: boolean, [left, right]: string[]): string {
    const [first, second] = [this.local(), this.local()];
    return `((${first} = ${left}) === ${decisive} ? ${decisive}
      : (${second} = ${right}) === ${decisive} || ${first} !== null ? ${second} : null)`;
  }

  private call(call: Call, operands: string[]): string {
    const args = operands.map(() => this.local());
    // Each step stores one argument, and is true where that makes the result NULL.
    const steps = operands.map((operand, index) =>
      call.strict[index] ? `(${args[index]} = ${operand}) === null` : `(${args[index]} = ${operand}, false)`,
    );
    const index = this.calls.push(call) - 1;
    const apply = `${this.constant(call.start())}(${args})`;
    // A lambda's own calls overwrite `running`, so the call that takes it keeps a copy.
    const invoke = call.children.some(({ kind }) => kind === 'lambda')
      ? `((running) => { ${this.guarded(`return ${apply};`)} })(${index})`
      : `(running = ${index}, ${apply})`;
    return steps.length === 0 ? invoke : `(${steps.join(' || ')} ? null : ${invoke})`;
  }
}
