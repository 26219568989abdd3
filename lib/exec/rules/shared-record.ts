import { jsonReader } from '../../formats/json/reader.js';
import { ObjectCursor } from '../../formats/objects/cursor.js';
import type { ReaderOptions, RecordCursor, WantedField } from '../../formats/reader.js';
import type { Column } from '../../tree/expression.js';
import { typeKey } from '../../types/traits.js';
import type { Value } from '../../values/value.js';
import { OneText } from '../record-feed.js';

/** The record that all the rules look at. Each field is decoded at most once. */
export class SharedRecord {
  /** Reads each column that `columnFor` has given. */
  readonly layout = new Map<number, () => Value>();
  private readonly columns = new Map<string, Column>();
  private readonly fields: WantedField[] = [];
  private objects: Reading<ObjectCursor> | undefined = undefined;
  private texts: (Reading<RecordCursor> & { readonly text: OneText }) | undefined = undefined;
  private current: Reading<RecordCursor> | undefined = undefined;
  private serial = 0;

  constructor(private readonly options: ReaderOptions) {}

  /** The one column that stands for a field, in any rule. */
  columnFor(path: readonly string[], like: Column): Column {
    const key = JSON.stringify([path, typeKey(like.type)]);
    const known = this.columns.get(key);
    if (known) return known;
    const id = this.fields.push({ path, type: like.type }) - 1;
    let [value, readAt]: [Value, number] = [null, -1];
    this.layout.set(id, () => {
      if (readAt !== this.serial)
        [value, readAt] = [(this.current as Reading<RecordCursor>).read(id), this.serial];
      return value;
    });
    this.objects = undefined;
    this.texts = undefined;
    this.columns.set(key, { ...like, id });
    return this.columnFor(path, like);
  }

  /** Takes an object, or the JSON of one as text or bytes. It throws a row error for anything else. */
  moveTo(record: unknown): void {
    const { options } = this;
    this.serial++;
    if (typeof record !== 'string' && !(record instanceof Uint8Array)) {
      this.objects ??= readingOf(new ObjectCursor([...this.fields], options.settings, 'closures'));
      this.objects.cursor.moveTo(record);
      this.current = this.objects;
      return;
    }
    if (!this.texts) {
      const cursor = jsonReader([...this.fields], options);
      this.texts = { ...readingOf(cursor), text: new OneText(cursor) };
    }
    const bytes = typeof record === 'string' ? Buffer.from(record) : record;
    const { text } = this.texts;
    // To learn that nothing follows the record is to leave it, so the scanner passes over it twice.
    text.offer(bytes);
    while (text.next());
    text.offer(bytes);
    text.next();
    this.current = this.texts;
  }
}

interface Reading<Cursor> {
  readonly cursor: Cursor;
  read(index: number): Value;
}

function readingOf<Cursor extends RecordCursor>(cursor: Cursor): Reading<Cursor> {
  const getters: (() => Value)[] = [];
  return {
    cursor,
    read(index) {
      getters[index] ??= cursor.field(index);
      return getters[index]();
    },
  };
}
