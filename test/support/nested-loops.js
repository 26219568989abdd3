// Random queries over three small tables, each with its meaning written as plain nested loops.
// Every table and query has the columns a and b. `rows` and `value` take the outer rows, by alias.
const NO_ROW = { a: null, b: null };

const all = (truths) => (truths.includes(false) ? false : truths.includes(null) ? null : true);
const not = (truth) => (truth === null ? null : !truth);
const any = (truths) => not(all(truths.map(not)));
const strictly = (compute) => (x, y) => (x === null || y === null ? null : compute(x, y));
const equal = strictly((x, y) => x === y);
const ascending = (x, y) => (x ?? -Infinity) - (y ?? -Infinity) || 0;
const sameRow = (one) => (other) => one.a === other.a && one.b === other.b;
const distinct = (rows) => rows.filter((row, index) => rows.findIndex(sameRow(row)) === index);
export const sorted = (rows) => rows.toSorted((x, y) => ascending(x.a, y.a) || ascending(x.b, y.b));

const COMPARISONS = {
  '=': equal,
  '<': strictly((x, y) => x < y),
  '<>': strictly((x, y) => x !== y),
  '>=': strictly((x, y) => x >= y),
  '<=>': (x, y) => x === y,
};

const AGGREGATES = {
  count: (values) => values.length,
  max: (values) => (values.length > 0 ? Math.max(...values) : null),
  sum: (values) => (values.length > 0 ? values.reduce((sum, value) => sum + value) : null),
};

const SET_OPERATIONS = {
  'UNION ALL': (left, right) => [...left, ...right],
  UNION: (left, right) => distinct([...left, ...right]),
  INTERSECT: (left, right) => distinct(left.filter((row) => right.some(sameRow(row)))),
  EXCEPT: (left, right) => distinct(left.filter((row) => !right.some(sameRow(row)))),
};

/** A query, made by `choices`. Once they run out each choice is the simplest, so a failure shrinks well. */
export function queryFrom(choices, tables) {
  let [used, names] = [0, 0];
  const pick = (...options) => options[(choices[used++] ?? 0) % options.length];
  const either = (...makers) => pick(...makers)();
  const entryOf = (object) => pick(...Object.entries(object));
  const deeper = (sight) => ({ ...sight, depth: sight.depth + 1 });
  const seeing = (sight, aliases) => ({ ...sight, own: aliases, outer: [...sight.own, ...sight.outer] });
  const ifShallow = (sight, ...makers) => (sight.depth < 3 ? makers : []);

  function column(aliases) {
    const [alias, name] = [pick(...aliases), pick('a', 'b')];
    return { sql: `${alias}.${name}`, value: (rows) => rows[alias][name] };
  }

  function combined(write, compute, ...parts) {
    return {
      sql: write(...parts.map(({ sql }) => sql)),
      value: (rows) => compute(...parts.map(({ value }) => value(rows))),
    };
  }

  function constant() {
    const number = pick(1, 0, 2);
    return { sql: `${number}`, value: () => number };
  }

  function operand(sight) {
    const own = () => column(sight.own);
    const outer = () => column(sight.outer.length > 0 ? sight.outer : sight.own);
    const plus = () =>
      combined(
        (x, y) => `(${x} + ${y})`,
        strictly((x, y) => x + y),
        own(),
        either(constant, outer),
      );
    const orElse = () =>
      combined(
        (x, y) => `coalesce(${x}, ${y})`,
        (x, y) => x ?? y,
        own(),
        constant(),
      );
    return either(own, outer, own, outer, constant, plus, orElse, ...ifShallow(sight, () => scalar(sight)));
  }

  function aggregate(sight) {
    const [name, compute] = entryOf(AGGREGATES);
    const { sql, value } = column(sight.own);
    return {
      sql: `${name}(${sql})`,
      value: (group) => compute(group.map(value).filter((each) => each !== null)),
    };
  }

  function scalar(sight) {
    const { sql, rows } = query(deeper(sight));
    const [name, compute] = entryOf(AGGREGATES);
    const values = (outer) => rows(outer).map(({ b }) => b);
    return pick(
      {
        sql: `(SELECT ${name}(q.b) + 1 FROM (${sql}) q)`,
        value: (outer) => strictly((x, y) => x + y)(compute(values(outer).filter((b) => b !== null)), 1),
      },
      {
        sql: `(SELECT q.b FROM (${sql}) q ORDER BY 1 DESC LIMIT 1)`,
        value: (outer) => values(outer).sort(ascending).at(-1) ?? null,
      },
    );
  }

  function membership(sight) {
    const [{ sql, rows }, x, y] = [query(deeper(sight)), column(sight.own), column(sight.own)];
    const matches = (test) => (outer) =>
      any(rows(outer).map((row) => test(row, x.value(outer), y.value(outer))));
    return pick(
      { sql: `EXISTS (${sql})`, value: matches(() => true) },
      { sql: `${x.sql} IN (SELECT q.a FROM (${sql}) q)`, value: matches((row, a) => equal(row.a, a)) },
      {
        sql: `(${x.sql}, ${y.sql}) IN (${sql})`,
        value: matches((row, a, b) => all([equal(row.a, a), equal(row.b, b)])),
      },
    );
  }

  function condition(sight, size = 0) {
    const compared = ([operator, compare]) =>
      combined((x, y) => `${x} ${operator} ${y}`, compare, column(sight.own), operand(sight));
    const part = () => condition(sight, size + 1);
    const and = () =>
      combined(
        (x, y) => `(${x} AND ${y})`,
        (...truths) => all(truths),
        part(),
        part(),
      );
    const or = () =>
      combined(
        (x, y) => `(${x} OR ${y})`,
        (...truths) => any(truths),
        part(),
        part(),
      );
    const negated = (test) => combined((x) => `NOT (${x})`, not, test);
    return either(
      () => compared(['=', equal]),
      () => compared(['=', equal]),
      () => compared(entryOf(COMPARISONS)),
      () =>
        combined(
          (x) => `${x} IS NULL`,
          (x) => x === null,
          column(sight.own),
        ),
      () =>
        combined(
          (x) => `(${x} <> 0 AND 2 / ${x} > 1)`,
          (x) => (x === null ? null : x === 1),
          column(sight.own),
        ),
      ...(size < 2 ? [and, and, or, () => negated(part())] : []),
      ...ifShallow(
        sight,
        () => membership(sight),
        () => negated(membership(sight)),
      ),
    );
  }

  function source(sight) {
    const alias = `x${names++}`;
    const named = () => pick(...sight.tables);
    const derived = () => {
      const { sql, rows } = query(deeper(sight));
      return { sql: `(${sql})`, rows };
    };
    const { sql, rows } = either(named, named, named, ...ifShallow(sight, derived));
    return {
      sql: `${sql} ${alias}`,
      aliases: [alias],
      rows: (outer) => rows(outer).map((row) => ({ ...outer, [alias]: row })),
    };
  }

  function joined(left, sight) {
    const type = pick('CROSS', 'INNER', 'LEFT', 'INNER', 'LEFT', 'RIGHT', 'FULL', 'SEMI', 'ANTI');
    const isLateral =
      ['CROSS', 'INNER', 'LEFT'].includes(type) && sight.depth < 3 && pick(false, false, true);
    const right = isLateral ? lateral(seeing(sight, left.aliases)) : source(sight);
    const both = [...left.aliases, ...right.aliases];
    const inOn = { ...seeing(sight, both), depth: type === 'FULL' ? Infinity : sight.depth + 1 };
    const on = type === 'CROSS' ? undefined : condition(inOn);
    const nulls = ({ aliases }) => Object.fromEntries(aliases.map((alias) => [alias, NO_ROW]));
    const meets = (row) => !on || on.value(row) === true;
    const rows = (outer) => {
      const lefts = left.rows(outer);
      const paired = lefts.flatMap((row) => {
        const matches = right.rows(row).filter(meets);
        if (type === 'SEMI' || type === 'ANTI') return matches.length > 0 === (type === 'SEMI') ? [row] : [];
        return matches.length === 0 && (type === 'LEFT' || type === 'FULL')
          ? [{ ...row, ...nulls(right) }]
          : matches;
      });
      if (type !== 'RIGHT' && type !== 'FULL') return paired;
      const unmatched = right
        .rows(outer)
        .filter((row) => !lefts.some((other) => meets({ ...other, ...row })));
      return [...paired, ...unmatched.map((row) => ({ ...row, ...nulls(left) }))];
    };
    return {
      sql: `${left.sql} ${type} JOIN ${right.sql}${on ? ` ON ${on.sql}` : ''}`,
      aliases: type === 'SEMI' || type === 'ANTI' ? left.aliases : both,
      rows,
    };
  }

  function lateral(sight) {
    const [alias, { sql, rows }] = [`x${names++}`, query(deeper(sight))];
    return {
      sql: `LATERAL (${sql}) ${alias}`,
      aliases: [alias],
      rows: (outer) => rows(outer).map((row) => ({ ...outer, [alias]: row })),
    };
  }

  /** The select list and what follows WHERE, and what they make of the rows that pass it. */
  function result(sight) {
    const key = column(sight.own);
    const peers = (rows, row) => rows.filter((other) => key.value(other) === key.value(row));
    const plain = (word = '', finish = (rows) => rows) => {
      const [a, b] = [operand(sight), operand(sight)];
      return {
        list: `${word}${a.sql} AS a, ${b.sql} AS b`,
        of: (rows) => finish(rows.map((row) => ({ a: a.value(row), b: b.value(row) }))),
      };
    };
    const limited = () => {
      const [count, offset] = [pick(1, 2, 0), pick(0, 0, 1)];
      return {
        ...plain('', (rows) => sorted(rows).slice(offset, offset + count)),
        rest: ` ORDER BY 1, 2 LIMIT ${count} OFFSET ${offset}`,
      };
    };
    const whole = () => {
      const [a, b, least] = [aggregate(sight), aggregate(sight), pick(0, 0, 1, 2)];
      return {
        list: `${a.sql} AS a, ${b.sql} AS b`,
        rest: least > 0 ? ` HAVING count(*) <> ${least}` : '',
        of: (rows) => (least > 0 && rows.length === least ? [] : [{ a: a.value(rows), b: b.value(rows) }]),
      };
    };
    const perKey = (write, rest, finish) => {
      const b = aggregate(sight);
      return {
        list: `${key.sql} AS a, ${write(b.sql)} AS b`,
        rest,
        of: (rows) => finish(rows.map((row) => ({ a: key.value(row), b: b.value(peers(rows, row)) }))),
      };
    };
    const numbered = () => {
      const by = column(sight.own);
      const most = pick(1, 2);
      const place = (rows, row) =>
        peers(rows, row)
          .toSorted((x, y) => ascending(by.value(x), by.value(y)))
          .indexOf(row);
      return {
        list: `${key.sql} AS a, ${by.sql} AS b`,
        rest: ` QUALIFY row_number() OVER (PARTITION BY ${key.sql} ORDER BY ${by.sql}) <= ${most}`,
        of: (rows) =>
          rows
            .filter((row) => place(rows, row) < most)
            .map((row) => ({ a: key.value(row), b: by.value(row) })),
      };
    };
    return either(
      plain,
      plain,
      plain,
      () => plain('DISTINCT ', distinct),
      limited,
      whole,
      () => perKey((sql) => sql, ` GROUP BY ${key.sql}`, distinct),
      () =>
        perKey(
          (sql) => `${sql} OVER (PARTITION BY ${key.sql})`,
          '',
          (rows) => rows,
        ),
      numbered,
    );
  }

  function select(around) {
    let from = source(around);
    for (let joins = around.depth === 0 ? pick(0, 1, 2, 3) : pick(0, 0, 1); joins > 0; joins--)
      from = joined(from, around);
    const sight = seeing(around, from.aliases);
    const where = pick(false, true, true) && condition(sight);
    const { list, rest = '', of } = result(sight);
    return {
      sql: `SELECT ${list} FROM ${from.sql}${where ? ` WHERE ${where.sql}` : ''}${rest}`,
      rows: (outer) => of(from.rows(outer).filter((row) => !where || where.value(row) === true)),
    };
  }

  function setOperation(sight) {
    const [[word, combine], left, right] = [
      entryOf(SET_OPERATIONS),
      query(deeper(sight)),
      query(deeper(sight)),
    ];
    return {
      sql: `(${left.sql}) ${word} (${right.sql})`,
      rows: (outer) => combine(left.rows(outer), right.rows(outer)),
    };
  }

  function withTable(sight) {
    const [name, definition] = [`c${names++}`, query(deeper(sight))];
    const table = { sql: name, rows: (outer) => outer[name] };
    const body = select({ ...sight, tables: [table, table, ...sight.tables] });
    return {
      sql: `WITH ${name} AS (${definition.sql}) ${body.sql}`,
      rows: (outer) => body.rows({ ...outer, [name]: definition.rows(outer) }),
    };
  }

  function query(sight) {
    return pick(select, select, select, select, ...ifShallow(sight, setOperation, withTable))(sight);
  }

  const { sql, rows } = query({ depth: 0, own: [], outer: [], tables });
  return { sql, rows: rows({}) };
}
