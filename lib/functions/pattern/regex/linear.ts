import type { RE2JS } from 're2js';
import { lazyPackage } from '../../../platform/packages.js';
import type { Matcher } from './engine.js';
import { printRegex, printSet } from './print.js';
import { compileProgram } from './program.js';
import { Searcher } from './searcher.js';
import { anchorsIn, type RegexNode } from './tree.js';

const re2js = lazyPackage<typeof import('re2js')>('re2js');

/**
 * Runs a pattern with no lookaround or backreference in time linear in the text. Undefined where it is too
 * large. RE2's automaton is the faster at telling whether there is a match, where its anchors are Java's.
 */
export function linearEngine(pattern: string, root: RegexNode): Matcher | undefined {
  const program = compileProgram(root);
  if (!program) return undefined;
  const searcher = new Searcher(pattern, program);
  const anchors = anchorsIn(root);
  let automaton: RE2JS | null | undefined;
  return {
    test(text) {
      if (automaton === undefined) automaton = compileAutomaton(root);
      if (automaton && !anchors.some((anchor) => anchor.differsOn?.test(text))) return automaton.test(text);
      return searcher.find(text, 0) !== undefined;
    },
    find: (text, from) => searcher.find(text, from),
  };
}

/** Null where RE2 finds the pattern too large, as it does a count above 1,000. */
function compileAutomaton(root: RegexNode): RE2JS | null {
  const { source } = printRegex(root, {
    set: (set) => printSet(set, 'x'),
    anchor: (anchor) => anchor.nearest,
  });
  const { RE2JS, RE2JSException } = re2js();
  try {
    return RE2JS.compile(source);
  } catch (error) {
    if (error instanceof RE2JSException) return null;
    throw error;
  }
}
