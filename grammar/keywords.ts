// No word is reserved. These tables say where a word is a keyword, so that elsewhere it can be a name.

function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

/**
 * Keywords that lead into an expression or a table. One is a name only if what comes next could follow
 * a name: `SELECT from, to` has two columns, and `SELECT a, FROM t` has a comma too many.
 */
export const LEADING_KEYWORDS = words(`select from where having limit union except intersect join on
  as and or is in between when then else`);

/** Keywords that begin the next part of a query, and so are not taken for an alias that lacks its AS. */
export const CLAUSE_KEYWORDS = words(`select from where group having window order limit offset union lateral
  join inner cross left semi anti on using not
  right full natural except intersect minus qualify pivot unpivot tablesample collate sort cluster distribute
  watermark`);

/** The other keywords that can come straight after an expression. */
export const TRAILING_KEYWORDS = words(`as when then else end asc desc nulls rows range preceding following
  escape for placing ignore respect`);

/** The units that `timestampadd` and `timestampdiff` take as bare words. */
export const DATETIME_UNITS = words(`year quarter month week day dayofyear hour minute second millisecond
  microsecond`);

/** The keywords that are suggested for a misspelt word. */
export const SUGGESTED_KEYWORDS = words(`select distinct from where group having order limit offset union join
  and between like when then else end desc null`);

/** The first words of Spark's statements that are not queries. */
export const STATEMENT_KEYWORDS = words(`insert update delete merge create drop alter truncate replace show
  describe desc explain set reset use cache uncache refresh analyze load declare execute call begin`);

/** Spark syntax that sqlx lacks, by the tokens that begin it, with the way out where there is one. */
export const UNSUPPORTED_SYNTAX: readonly { begins: string; feature: string; hint?: string }[] = [
  { begins: 'collate', feature: 'COLLATE', hint: 'To ignore letter case, use lower() or ILIKE.' },
  {
    begins: 'identifier (',
    feature: 'IDENTIFIER()',
    hint: 'Write the name itself, in backticks if need be.',
  },
];
