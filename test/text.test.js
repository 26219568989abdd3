import fc from 'fast-check';
import t from 'tap';
import { KeywordFinder } from '../dist/lib/functions/pattern/keyword-finder.js';
import { matchesAll, matchesAny } from '../dist/lib/functions/pattern/like-list.js';
import { likeMatcher, parseLike } from '../dist/lib/functions/pattern/like-pattern.js';
import { escapeLike, likeShape } from '../dist/lib/functions/pattern/like-shape.js';
import { backtrackingEngine } from '../dist/lib/functions/pattern/regex/backtracking.js';
import { doubtfulGroups } from '../dist/lib/functions/pattern/regex/doubts.js';
import { compileRegex } from '../dist/lib/functions/pattern/regex/index.js';
import { linearEngine } from '../dist/lib/functions/pattern/regex/linear.js';
import { parseRegex } from '../dist/lib/functions/pattern/regex/parse.js';
import { splitByRegex } from '../dist/lib/functions/pattern/split.js';
import { codePointCount, nextOffset, sliceCodePoints } from '../dist/lib/values/text.js';
import { holds } from './support/checks.js';

const joined = (units, maxLength, minLength = 0) =>
  fc.array(fc.constantFrom(...units), { minLength, maxLength }).map((parts) => parts.join(''));
const texts = joined(['a', 'a', 'b', '😀', '%', '\n'], 8);
const likePatterns = joined(['a', 'a', 'b', '😀', '%', '%', '_', '\\%'], 6);
const like = (text, pattern) => likeMatcher(parseLike(pattern))(text);

holds(
  t,
  'code point helpers agree with an array of characters',
  1000,
  texts,
  fc.nat(9),
  fc.nat(9),
  (text, from, to) => {
    const characters = [...text];
    const sliced = characters.slice(from, to).join('');
    return codePointCount(text) === characters.length && sliceCodePoints(text, from, to) === sliced;
  },
);

holds(t, 'LIKE agrees with a regular expression', 1000, texts, likePatterns, (text, pattern) => {
  const source = pattern.replace(/\\%|%|_/g, (token) => ({ '%': '.*', _: '.' })[token] ?? '%');
  return like(text, pattern) === new RegExp(`^${source}$`, 'su').test(text);
});

holds(t, 'a shape means what its pattern does', 1000, texts, likePatterns, (text, pattern) => {
  const shape = likeShape(pattern);
  if (!shape) return true;
  const method = shape.kind === 'contains' ? 'includes' : shape.kind;
  return like(text, pattern) === (method === 'equals' ? text === shape.text : text[method](shape.text));
});

t.same(likeShape(`%${escapeLike('5%_\\')}%`), { kind: 'contains', text: '5%_\\' }, 'escaped text is literal');
t.equal(likeShape('a\\'), undefined, 'an invalid pattern has no shape');

holds(
  t,
  'the finder reports each keyword in a text once',
  1000,
  texts,
  fc.uniqueArray(joined(['a', 'b', '😀'], 4, 1)),
  (text, keywords) => {
    const found = [];
    new KeywordFinder(keywords).search(text, (index) => found.push(keywords[index]) < 0);
    return String(found.sort()) === String(keywords.filter((keyword) => text.includes(keyword)).sort());
  },
);

holds(
  t,
  'a list agrees with its patterns one by one',
  1000,
  texts,
  fc.array(likePatterns, { minLength: 150, maxLength: 150 }),
  fc.nat(149),
  (text, patterns, pick) => {
    // Lists that one pattern decides: a random list nearly always has both a hit and a miss.
    const hits = patterns.filter((pattern) => like(text, pattern));
    const misses = patterns.filter((pattern) => !like(text, pattern));
    const expected = like(text, patterns[pick]);
    return (
      matchesAny([...misses, patterns[pick]])(text) === expected &&
      matchesAll([...hits, patterns[pick]])(text) === expected
    );
  },
);

const { regex: regexes } = fc.letrec((tie) => ({
  regex: fc.array(tie('item'), { minLength: 1, maxLength: 3 }).map((items) => items.join('')),
  repeated: fc
    .tuple(
      fc.constantFrom('a', '.', '\\s', '[^a]', '(\\w)'),
      fc.constantFrom('', '', '*', '+', '+?', '*?', '?', '{2,}', '{1,2}'),
    )
    .map((parts) => parts.join('')),
  item: fc.oneof(
    { maxDepth: 2 },
    tie('repeated'),
    fc.constantFrom('^', '$', '\\b', '\\B', '\\z', '(?m:^)', '(?m:$)', '(?d:$)'),
    fc.tuple(tie('regex'), tie('regex')).map(([left, right]) => `(${left}|${right})`),
    fc
      .tuple(
        tie('repeated'),
        fc.constantFrom('', '|'),
        tie('repeated'),
        fc.constantFrom('*', '+', '+?', '?', '{0,2}'),
      )
      .map(([left, between, right, count]) => `(${left}${between}${right})${count}`),
  ),
}));

holds(
  t,
  'the linear engine and RegExp find the same matches',
  1000,
  regexes,
  joined(['a', 'b', 'é', '😀', ' ', '\n', '\r'], 6),
  (pattern, text) => {
    const { root, groupCount } = parseRegex(pattern);
    const doubts = doubtfulGroups(root, true);
    fc.pre(!doubts.has(0));
    const groups = Array.from({ length: groupCount + 1 }, (_, index) => index).filter(
      (index) => !doubts.has(index),
    );
    const [linear, backtracking] = [linearEngine, backtrackingEngine].map((engineFor) => {
      const engine = engineFor(pattern, root);
      const found = [engine.test(text)];
      for (let from = 0; from <= text.length; ) {
        const match = engine.find(text, from);
        if (!match) break;
        found.push(match.start, groups.map(match.group));
        from = match.end > match.start ? match.end : nextOffset(text, match.end);
      }
      return JSON.stringify(found);
    });
    return linear === backtracking;
  },
);

t.test('patterns that stall a backtracking matcher finish', async (t) => {
  const many = 'a'.repeat(20_000);
  t.equal(like(many, `${'%a'.repeat(30)}%b%`), false);
  t.equal(compileRegex('(a+)+$').test(`${many}!`), false);
  t.equal(compileRegex('(a+)+$').test(`${many}!\n`), false);
  t.equal(compileRegex('(a|aa)+\\b!').test(`é${many}`), false);
  t.same(splitByRegex('a*a*a*b')(many, -1), [many]);
  t.equal(splitByRegex('(a+)+b|a')(many.repeat(10), -1).length, 200_001, 'each search could read to the end');
});

t.test('what no engine reads as Java does is refused', async (t) => {
  const refused = [
    '\\Ga',
    '\\X',
    '\\N{DIGIT ONE}',
    '(?c)a',
    '(a)?\\1',
    '(?iu)(é)\\1',
    '\\p{InOgham}',
    '('.repeat(5000),
  ];
  for (const pattern of refused) t.throws(() => compileRegex(pattern), { code: 'UNSUPPORTED_FEATURE' });
  t.throws(() => compileRegex('(a*)*').checkGroup(1), { code: 'UNSUPPORTED_FEATURE' });
});
