import { outputOf, type Plan, project, type Reference } from '../../tree/plan.js';
import { findNodes, replaceDown, someNode } from '../../tree/traverse.js';
import { planRule } from '../rule.js';

/** A common table that is read once takes the place of its reference, and so can stream. One that is never read goes. */
export const inlineTables = planRule('inline tables', (node) => {
  if (node.kind !== 'with') return node;
  const [definition, body] = node.children;
  const isReference = (part: Plan): part is Reference => part.kind === 'reference' && part.id === node.id;
  const references = findNodes([body], isReference);
  if (references.length === 0) return body;
  const readEachRound = someNode(
    body,
    (part) => part.kind === 'recursive' && someNode(part.children[1], isReference),
  );
  if (references.length > 1 || readEachRound) return node;

  const [{ columns, positions }] = references;
  const output = outputOf(definition);
  const items = columns.map((column, index) => ({ column, expr: output[positions[index]] }));
  return replaceDown(body, (part) => (isReference(part) ? project(definition, items) : undefined));
});
