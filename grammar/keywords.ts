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
  right full natural except intersect minus qualify pivot unpivot tablesample collate sort cluster distribute`);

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
  describe desc explain set reset use cache uncache refresh analyze load declare execute call begin table`);

/** Spark syntax that sqlx lacks, by the tokens that begin it, with the way out where there is one. */
export const UNSUPPORTED_SYNTAX: readonly { begins: string; feature: string; hint?: string }[] = [
  { begins: 'right', feature: 'RIGHT JOIN', hint: 'Swap the two sides and use LEFT JOIN.' },
  { begins: 'full', feature: 'FULL JOIN', hint: 'Use UNION ALL of a LEFT JOIN and an ANTI JOIN.' },
  { begins: 'natural', feature: 'NATURAL JOIN', hint: 'Name the columns: JOIN … USING (id).' },
  { begins: 'intersect', feature: 'INTERSECT', hint: 'Use IN (SELECT …) or a SEMI JOIN.' },
  { begins: 'except', feature: 'EXCEPT between queries', hint: 'Use NOT EXISTS or an ANTI JOIN.' },
  { begins: 'minus', feature: 'MINUS', hint: 'Use NOT EXISTS or an ANTI JOIN.' },
  { begins: 'rollup (', feature: 'ROLLUP', hint: 'Use UNION ALL of one query for each grouping.' },
  { begins: 'with rollup', feature: 'ROLLUP', hint: 'Use UNION ALL of one query for each grouping.' },
  { begins: 'cube (', feature: 'CUBE', hint: 'Use UNION ALL of one query for each grouping.' },
  { begins: 'with cube', feature: 'CUBE', hint: 'Use UNION ALL of one query for each grouping.' },
  {
    begins: 'grouping sets',
    feature: 'GROUPING SETS',
    hint: 'Use UNION ALL of one query for each grouping.',
  },
  { begins: 'pivot', feature: 'PIVOT', hint: 'Use one aggregate with FILTER (WHERE …) for each column.' },
  { begins: 'unpivot', feature: 'UNPIVOT', hint: "Use stack(2, 'a', a, 'b', b)." },
  { begins: 'qualify', feature: 'QUALIFY', hint: 'Put the window function in a subquery, and use WHERE.' },
  { begins: 'sort by', feature: 'SORT BY', hint: 'Use ORDER BY.' },
  { begins: 'cluster by', feature: 'CLUSTER BY', hint: 'Use ORDER BY.' },
  { begins: 'distribute by', feature: 'DISTRIBUTE BY', hint: 'Leave it out: there is one partition.' },
  { begins: 'tablesample', feature: 'TABLESAMPLE', hint: 'Use WHERE rand() < 0.1, or LIMIT.' },
  { begins: 'with recursive', feature: 'WITH RECURSIVE' },
  { begins: 'collate', feature: 'COLLATE', hint: 'To ignore letter case, use lower() or ILIKE.' },
  { begins: '=>', feature: 'A named argument', hint: 'Give the arguments in order. "At least" is >=.' },
  { begins: '|>', feature: 'The pipe operator |>', hint: 'Use WITH or a subquery.' },
];
