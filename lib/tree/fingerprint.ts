import { foldName, typeKey } from '../types/traits.js';
import { exactKey } from '../values/key.js';
import { type Expr, FIELD } from './expression.js';

const COMMUTING = new Set(['+', '*', '=', '<>', 'equal_null', '&', '|', '^', 'and', 'or']);

/** Numbers expressions so that two get the same number exactly when they compute the same thing. */
export class Fingerprints {
  private readonly byNode = new Map<Expr, number>();
  private readonly byShape = new Map<string, number>();

  /** Where it is `loose`, the letter case of a field's name does not count, nor the order in `a + b`. */
  constructor(private readonly loose = false) {}

  of(expr: Expr): number {
    let number = this.byNode.get(expr);
    if (number === undefined) {
      const children = expr.children.map((child) => this.of(child));
      if (this.loose && COMMUTING.has(expr.kind === 'call' ? expr.name : expr.kind)) children.sort();
      const shape = `${expr.kind} ${typeKey(expr.type)} ${children} ${this.detail(expr)}`;
      number = this.byShape.get(shape) ?? this.byShape.size;
      this.byShape.set(shape, number);
      this.byNode.set(expr, number);
    }
    return number;
  }

  private detail(expr: Expr): string {
    switch (expr.kind) {
      case 'literal':
        return exactKey(expr.value);
      case 'column':
        return String(expr.id);
      case 'lambda':
        return JSON.stringify(expr.parameters);
      case 'call':
        if (expr.volatile) return `only ${this.byNode.size}`;
        if (expr.name === FIELD && this.loose) return foldName(expr.prepared[0].value as string);
        return `${expr.name} ${expr.prepared.map((constant) => this.of(constant))}`;
      default:
        return 'name' in expr ? expr.name : '';
    }
  }
}
