// JSON as it was written. JSON.parse rounds numbers, reorders integer keys and drops repeated ones.

class JsonNumber {
  constructor(text) {
    this.text = text;
  }
}

export class JsonObject {
  constructor(entries) {
    this.entries = entries;
  }

  get(name) {
    return this.entries.find(([key]) => key === name)?.[1];
  }

  get values() {
    return this.entries.map(([, value]) => value);
  }
}

const TOKEN = /"(?:[^"\\]|\\.)*"|[[\]{}]|[^\s[\]{},:;]+/g;

/** Every value in the text. They may be parted by white space or semicolons. */
export function readValues(text) {
  const open = [[]];
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === '[' || token === '{') {
      open.push([]);
    } else {
      const value = token === ']' ? open.pop() : token === '}' ? paired(open.pop()) : atom(token);
      open.at(-1).push(value);
    }
  }
  return open[0];
}

function atom(token) {
  return /^-?\d/.test(token) ? new JsonNumber(token) : JSON.parse(token);
}

function paired(items) {
  return new JsonObject(items.flatMap((key, index) => (index % 2 === 0 ? [[key, items[index + 1]]] : [])));
}

export function writeValue(value) {
  if (value instanceof JsonNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(writeValue)}]`;
  if (!(value instanceof JsonObject)) return JSON.stringify(value);
  return `{${value.entries.map(([key, item]) => `${JSON.stringify(key)}:${writeValue(item)}`)}}`;
}

/** Sorts keys and drops null fields, for answers that were recorded without regard to either. */
export function loosened(value) {
  if (Array.isArray(value)) return value.map(loosened);
  if (!(value instanceof JsonObject)) return value;
  const present = value.entries.filter(([, item]) => item !== null);
  return new JsonObject(
    present.map(([key, item]) => [key, loosened(item)]).sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}

/** The relative error that a type's values may have: the JVM and V8 round some functions differently. */
export function toleranceOf(type) {
  return type.includes('float') ? 1e-6 : type.includes('double') ? 1e-12 : 0;
}

export function sameValue(expected, actual, tolerance) {
  if (expected instanceof JsonNumber)
    return actual instanceof JsonNumber && sameNumber(expected.text, actual.text, tolerance);
  if (expected instanceof JsonObject)
    return actual instanceof JsonObject && sameValue(expected.entries, actual.entries, tolerance);
  if (!Array.isArray(expected))
    return expected === actual || (typeof expected === 'string' && toMillis(expected) === actual);
  return (
    Array.isArray(actual) &&
    expected.length === actual.length &&
    expected.every((item, index) => sameValue(item, actual[index], tolerance))
  );
}

/** Whether they are the same rows once loosened, and if `ordered` in the same order. */
export function sameRows(expected, actual, ordered, tolerance) {
  const unmatched = actual.map(loosened);
  for (const row of expected.map(loosened)) {
    const index = unmatched.findIndex((other) => sameValue(row, other, tolerance));
    if (index < 0 || (ordered && index > 0)) return false;
    unmatched.splice(index, 1);
  }
  return unmatched.length === 0;
}

/** Spark's timestamps are recorded with six fraction digits, and sqlx writes three where those are enough. */
function toMillis(text) {
  return text.replace(/(T\d\d:\d\d:\d\d\.\d{3})000(?=$|[Z+-])/, '$1');
}

function sameNumber(expected, actual, tolerance) {
  if (/e/i.test(expected + actual) && Number(expected) === Number(actual)) return true;
  const isFraction = /[.e]/i.test(expected);
  if (isFraction && Math.abs(expected - actual) < tolerance * Math.abs(expected)) return true;
  return (
    withoutPadding(expected) === withoutPadding(actual) ||
    (tolerance > 0 && isFraction && Number(expected) === Number(actual))
  );
}

function withoutPadding(number) {
  return number
    .replace(/(\.\d*?)0+$/, '$1')
    .replace(/\.$/, '')
    .replace(/^-0$/, '0');
}
