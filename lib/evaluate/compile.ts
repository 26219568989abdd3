/** Generated JavaScript, or its plain twin. */
export type Backend = 'generated' | 'closures';

let compilations = 0;
/** A page reports each attempt as a violation of its policy, so there is only one. */
let isForbidden = false;

/**
 * The function that `text` spells, in which `c0`, `c1`… are the constants. It is undefined where
 * the host forbids `eval`. No word of a query or its data may be in the text.
 */
export function compileFunction<Compiled>(text: string, constants: readonly unknown[]): Compiled | undefined {
  if (isForbidden) return undefined;
  const bindings = constants.map((_, index) => `const c${index} = constants[${index}];`).join(' ');
  // V8 shares one optimised function among equal texts, and then cannot inline their constants.
  const source = `'use strict'; ${bindings} return ${text} // ${compilations++}`;
  try {
    return new Function('constants', source)(constants);
  } catch (error) {
    if (!(error instanceof EvalError)) throw error;
    isForbidden = true;
    return undefined;
  }
}
