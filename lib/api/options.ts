import type { OnError } from '../errors/error.js';
import type { Warning } from '../errors/warnings.js';
import type { Stats } from '../exec/stats.js';
import type { BigintForm, InputFormat, OutputFormat } from '../formats/names.js';
import type { FormatOptions } from '../formats/options.js';

/** One record: an object, or the JSON of one as text or bytes. */
export type InputRecord = object | string | Uint8Array;

/** A function of your own, which a query can call by name. */
export interface UserFunction {
  /** The SQL type of each argument, such as `'STRING'` or `'ARRAY<INT>'`. `'VARIANT'` takes anything. */
  readonly parameters: readonly string[];
  /** The SQL type of the result. A result that does not fit it is a row error. */
  readonly returns: string;
  /** Takes and gives values in their JavaScript forms. What it throws becomes a row error. */
  call(...args: never[]): unknown;
  /** Whether `call` gives a promise. Streams and `run` then wait for it, and rows keep their order. */
  readonly async?: boolean;
  /** The most calls of an async function that are under way at once, over all the query's runs. The default is 16. */
  readonly concurrency?: number;
  /** Whether it is called for NULL arguments. By default a NULL argument makes the result NULL. */
  readonly acceptsNull?: boolean;
  /** Whether equal arguments can give different results. If not, calls may be folded or shared. */
  readonly volatile?: boolean;
}

/** What any one call can set. */
export interface CallOptions {
  /** The value of each `:name`. In an IN or LIKE ANY list, an array stands for its elements. */
  readonly params?: Readonly<Record<string, unknown>> | undefined;
}

/** A lookup table's file, with the options that say how it is written. */
export interface TableFile extends FormatOptions, Pick<RunOptions, 'input' | 'encoding'> {
  readonly path: string;
}

/** What a query means. These are fixed when it is compiled. */
export interface CompileOptions extends CallOptions {
  /** The input's columns in Spark's DDL, such as `'id BIGINT, price DECIMAL(6,2)'`. A final `, *` admits the rest. */
  readonly schema?: string | undefined;
  /** Lookup tables by name: the rows, or the path of a file, which is read at once. */
  readonly tables?: Readonly<Record<string, Iterable<object> | string | TableFile>> | undefined;
  /** Lets the query name files, as in `FROM 'logs/*.ndjson'`. It can then read whatever the process can. */
  readonly files?: boolean | undefined;
  /** Functions for this query alone. They hide built-in ones of the same name. */
  readonly functions?: Readonly<Record<string, UserFunction>> | undefined;
  /** An IANA name or an offset. The default is UTC. */
  readonly timeZone?: string | undefined;
  /** How late a row may be, such as `'10 seconds'`. Each time window then comes out as soon as it closes. */
  readonly watermark?: string | undefined;
  /** Reads `2,5` in untyped text as 2.5. */
  readonly decimalComma?: boolean | undefined;
  /** The form of a BIGINT. The default, `'auto'`, is a `number` where that is exact and a `bigint` beyond. */
  readonly bigint?: BigintForm | undefined;
  /** For queries that others write: the most milliseconds that compiling, or any one record, may take. */
  readonly maxTime?: number | undefined;
}

/** How a query is run. Those given to `compile` are the defaults of each run. */
export interface RunOptions extends CallOptions, FormatOptions {
  /** Naming a format makes the input bytes. Otherwise it is objects. */
  readonly input?: InputFormat | undefined;
  /** Naming a format makes the output bytes. Otherwise it is objects. */
  readonly output?: OutputFormat | undefined;
  /** With `output`: nested objects become columns that are named by their paths, such as `req.id`. */
  readonly flatten?: boolean | undefined;
  /** For CSV and its kin: waits for the end, so that the header has every field of any row. */
  readonly allColumns?: boolean | undefined;
  /** What to do about a bad record: `'fail'` (the default), `'skip'`, or a function, which is awaited. */
  readonly onError?: OnError | undefined;
  /** Hears of likely mistakes, such as a field that no record has, and of how many records were skipped. */
  readonly onWarning?: ((warning: Warning) => void) | undefined;
  /** Is given the run's counts about once a second, and at its end. */
  readonly onStats?: ((stats: Stats) => void) | undefined;
  /** Makes a warning an error. */
  readonly strict?: boolean | undefined;
  /** Ends the run with an `AbortError`. */
  readonly signal?: AbortSignal | undefined;
  /** The input's text encoding, by a name that `TextDecoder` knows. The default is UTF-8. */
  readonly encoding?: string | undefined;
  /** How many bad records may be skipped before the run fails. */
  readonly maxErrors?: number | undefined;
  /** The most bytes in one record. The default is 64 MiB. */
  readonly maxRecordSize?: number | undefined;
  /** The most bytes of state in sorts, groups, windows and joins. The default is half the heap's limit. */
  readonly maxMemory?: number | undefined;
  /** The most bytes of state that may go to the temporary folder. The default is no limit, or 0 if `maxMemory` is given. */
  readonly maxSpill?: number | undefined;
  /** A duration such as `'2s'`. A query that waits for the end also gives its result so far this often, if that has changed. */
  readonly every?: string | undefined;
  /** With `every`: the whole result each time (the default), or only the rows that have changed. */
  readonly outputMode?: 'complete' | 'update' | undefined;
  /** With a watermark: after this long without a row, event time moves on with the clock. */
  readonly idle?: string | undefined;
  /** With a watermark: a row that is more than this ahead of the newest so far is set aside, as a late one is. */
  readonly maxFuture?: string | undefined;
}

export interface Options extends CompileOptions, RunOptions {}
