import {
  type Check,
  COMPILE_CHECKS,
  checkAgainst,
  invalidOption,
  ofType,
  oneOf,
  RUN_CHECKS,
} from '../api/check-options.js';
import type { CompileOptions, Options, RunOptions } from '../api/options.js';
import type { KafkaAdmin, KafkaConsumer, KafkaMessage, KafkaProducer, Partition } from './client.js';
import type { KafkaStats } from './stats.js';

type Row = Record<string, unknown>;
type Eventually<Value> = Value | PromiseLike<Value>;

type QueryOptions = Omit<CompileOptions, 'files'> &
  Pick<
    RunOptions,
    'maxRecordSize' | 'maxMemory' | 'maxSpill' | 'idle' | 'maxFuture' | 'every' | 'outputMode'
  >;

/** Keeps snapshots by name, for every member of a group. */
export interface StateStore {
  /** Gives the bytes that were last saved, or nothing if none were. */
  load(name: string): Eventually<Uint8Array | null | undefined>;
  /** Must replace them whole or not at all. */
  save(name: string, bytes: Buffer): unknown;
}

export interface StateOptions {
  /** With `'partition'` each is a stream of its own. With `'topic'` all are one, which one member must read. */
  readonly scope: 'partition' | 'topic';
  /** A folder, or a store of your own. It is for this group and query alone. */
  readonly store: string | StateStore;
  /** How often a snapshot is saved. The default is `'5s'`. */
  readonly saveEvery?: string | undefined;
}

export interface FromEnd {
  /** Connected. */
  readonly admin: KafkaAdmin;
  /** The consumer's. */
  readonly groupId: string;
}

export interface KafkaOptions extends QueryOptions, Pick<RunOptions, 'onWarning'> {
  /** KafkaJS's or Confluent's. Connected and subscribed, and not yet running. */
  readonly consumer: KafkaConsumer;
  /** Of the same client, and connected. */
  readonly producer: KafkaProducer;
  /** The topic for the query's rows, or what gives the topic of each. */
  readonly to: string | ((row: Row) => string);
  /** The column of the result that keys each message. By default a row keeps its message's key. */
  readonly key?: string | undefined;
  /** The topic for bad and late records. With none, a bad record stops the run. */
  readonly deadLetters?: string | undefined;
  /** What becomes of a message with no value. It is forwarded by default, where rows keep their messages' keys. */
  readonly tombstones?: 'forward' | 'drop' | undefined;
  /** Sends each row to the partition of its message's number. By default the producer chooses, by key. */
  readonly keepPartitions?: boolean | undefined;
  /** Gives a message's record: an object, or the JSON of one. By default the value is read as JSON. */
  readonly decode?: ((message: KafkaMessage & Partition & { value: Buffer }) => unknown) | undefined;
  /** Gives the value of a row's message. By default that is the row's JSON. */
  readonly encode?: ((row: Row, topic: string) => Eventually<Uint8Array | string | null>) | undefined;
  /** Allows a query with state, and says where that is kept. */
  readonly state?: StateOptions | undefined;
  /** Commits the output and the offsets together. The producer needs a `transactionalId`. */
  readonly transactional?: boolean | undefined;
  /** For a consumer without `fromBeginning`. A new group then commits its start as it joins. */
  readonly fromEnd?: FromEnd | undefined;
  /** Called every second, and at the end. */
  readonly onStats?: ((stats: KafkaStats) => void) | undefined;
  /** Stops the run, once what is being sent has been committed. */
  readonly signal?: AbortSignal | undefined;
}

const isName = (value: unknown): boolean => typeof value === 'string' && value !== '';
const has = (value: unknown, method: string): boolean => typeof Object(value)[method] === 'function';
const client = (role: string, method: string): Check => [
  `${role} of KafkaJS or of Confluent's client`,
  (value) => has(value, method),
];

const { files: _, ...CHECKS_BUT_FILES } = COMPILE_CHECKS;

const QUERY_CHECKS: Record<keyof QueryOptions, Check> = {
  ...CHECKS_BUT_FILES,
  maxRecordSize: RUN_CHECKS.maxRecordSize,
  maxMemory: RUN_CHECKS.maxMemory,
  maxSpill: RUN_CHECKS.maxSpill,
  every: RUN_CHECKS.every,
  outputMode: RUN_CHECKS.outputMode,
  idle: RUN_CHECKS.idle,
  maxFuture: RUN_CHECKS.maxFuture,
};

const STATE_CHECKS: Record<keyof StateOptions, Check> = {
  scope: oneOf(['partition', 'topic']),
  store: [
    'the path of a folder, or an object with load and save',
    (value) => isName(value) || (has(value, 'load') && has(value, 'save')),
  ],
  saveEvery: ofType('string'),
};

const CHECKS: Record<keyof KafkaOptions, Check> = {
  ...QUERY_CHECKS,
  signal: RUN_CHECKS.signal,
  onWarning: RUN_CHECKS.onWarning,
  onStats: ofType('function'),
  consumer: client('a consumer', 'run'),
  producer: client('a producer', 'send'),
  fromEnd: [
    'an object with an admin client and a groupId',
    (value) => has(Object(value).admin, 'fetchTopicOffsets') && isName(Object(value).groupId),
  ],
  to: ['the name of a topic, or a function', (value) => isName(value) || typeof value === 'function'],
  key: ['the name of a column', isName],
  deadLetters: ['the name of a topic', isName],
  tombstones: oneOf(['forward', 'drop']),
  keepPartitions: ofType('boolean'),
  decode: ofType('function'),
  encode: ofType('function'),
  transactional: ofType('boolean'),
  state: ['an object with a scope and a store', (value) => typeof value === 'object' && value !== null],
};

/** @internal */
export function checkKafkaOptions(options: KafkaOptions): void {
  checkAgainst(CHECKS, options);
  checkGiven(CHECKS, options, ['consumer', 'producer', 'to']);
  const { state, transactional, producer } = options;
  if (state) {
    checkAgainst(STATE_CHECKS, state);
    checkGiven(STATE_CHECKS, state, ['scope', 'store']);
  }
  if (transactional && state)
    throw invalidOption(
      'A transaction cannot hold a snapshot, so transactional is for a query with no state.',
    );
  if (transactional && !has(producer, 'transaction'))
    throw invalidOption('The option transactional needs a producer that has transactions.');
}

function checkGiven<Given>(
  checks: Record<keyof Given, Check>,
  given: Given,
  names: (keyof Given & string)[],
): void {
  for (const name of names)
    if (given[name] === undefined) throw invalidOption(`The option ${name} is needed: ${checks[name][0]}.`);
}

/** @internal */
export function queryOptionsOf(options: KafkaOptions): Options {
  const given = Object.entries(options).filter(([name]) => Object.hasOwn(QUERY_CHECKS, name));
  // A topic is a log of changes.
  return {
    ...Object.fromEntries(given),
    outputMode: options.outputMode ?? (options.every ? 'update' : undefined),
  };
}
