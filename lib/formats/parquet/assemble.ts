import type { Value } from '../../values/value.js';
import { LeafCursor } from './leaf-cursor.js';
import type { ListNode, Node, StructNode } from './schema.js';

/** Builds a node's values from the entries of the leaves below it. */
export interface Assembler {
  readonly cursors: readonly LeafCursor[];
  /** The value at the cursors, which it leaves just past that value. */
  readonly next: () => Value;
}

export function assemblerFor(node: Node): Assembler {
  switch (node.kind) {
    case 'leaf':
      return leafAssembler(new LeafCursor(node));
    case 'struct':
      return structAssembler(node);
    case 'list':
      return listAssembler(node);
    case 'converted': {
      const { cursors, next } = assemblerFor(node.stored);
      return {
        cursors,
        next() {
          const value = next();
          return value === null ? null : node.convert(value as readonly Value[]);
        },
      };
    }
  }
}

function leafAssembler(cursor: LeafCursor): Assembler {
  return {
    cursors: [cursor],
    next() {
      const value = cursor.value();
      cursor.advance();
      return value;
    },
  };
}

function structAssembler({ fields, definition }: StructNode): Assembler {
  const parts = fields.map(({ node }) => assemblerFor(node));
  const cursors = parts.flatMap((part) => part.cursors);
  return {
    cursors,
    next: () =>
      cursors[0].definition() < definition ? passing(cursors, null) : parts.map((part) => part.next()),
  };
}

function listAssembler({ element, definition, repetition }: ListNode): Assembler {
  const { cursors, next } = assemblerFor(element);
  const [first] = cursors;
  return {
    cursors,
    next() {
      const reached = first.definition();
      if (reached <= definition) return passing(cursors, reached < definition ? null : []);
      const elements = [next()];
      while (first.repetition() === repetition) elements.push(next());
      return elements;
    },
  };
}

/** A null or an empty list has one entry in every leaf below it. */
function passing(cursors: readonly LeafCursor[], value: Value): Value {
  for (const cursor of cursors) cursor.advance();
  return value;
}
