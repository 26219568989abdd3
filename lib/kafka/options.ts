import {
  type Check,
  COMPILE_CHECKS,
  checkAgainst,
  invalidOption,
  ofType,
  oneOf,
  RUN_CHECKS,
} from '../api/check-options.js';
import type { CompileOptions, RunOptions } from '../api/options.js';
import type { KafkaConsumer, KafkaProducer } from './client.js';

export interface KafkaOptions
  extends Omit<CompileOptions, 'watermark'>,
    Pick<RunOptions, 'maxRecordSize' | 'maxMemory'> {
  /** Connected and subscribed, and not yet running. */
  readonly consumer: KafkaConsumer;
  /** Connected. */
  readonly producer: KafkaProducer;
  /** The topic for the query's rows. */
  readonly to: string;
  /** The topic for bad records. With none, a bad record stops the run. */
  readonly deadLetters?: string | undefined;
  /** What becomes of a message with no value. The default, `'forward'`, lets a deletion reach a compacted topic. */
  readonly tombstones?: 'forward' | 'drop' | undefined;
  /** Sends each row to the partition of its message's number. By default the producer chooses, by key. */
  readonly keepPartitions?: boolean | undefined;
  /** Stops the run, once what is being sent has been committed. */
  readonly signal?: AbortSignal | undefined;
}

const TOPIC: Check = ['the name of a topic', (value) => typeof value === 'string' && value !== ''];
const client = (role: string, method: string): Check => [
  `a ${role} with KafkaJS's interface`,
  (value) => typeof Object(value)[method] === 'function',
];

const { watermark: _, ...STATELESS_CHECKS } = COMPILE_CHECKS;
const CHECKS: Record<keyof KafkaOptions, Check> = {
  ...STATELESS_CHECKS,
  maxRecordSize: RUN_CHECKS.maxRecordSize,
  maxMemory: RUN_CHECKS.maxMemory,
  signal: RUN_CHECKS.signal,
  consumer: client('consumer', 'run'),
  producer: client('producer', 'send'),
  to: TOPIC,
  deadLetters: TOPIC,
  tombstones: oneOf(['forward', 'drop']),
  keepPartitions: ofType('boolean'),
};

/** @internal */
export function checkKafkaOptions(options: KafkaOptions): void {
  checkAgainst(CHECKS, options);
  for (const name of ['consumer', 'producer', 'to'] as const)
    if (options[name] === undefined) throw invalidOption(`The option ${name} is needed: ${CHECKS[name][0]}.`);
}
