import { invalidOption } from '../api/check-options.js';
import { prepare, resolveRunOptions } from '../api/prepare.js';
import { queryError } from '../errors/error.js';
import { option } from '../errors/option-names.js';
import type { Warning } from '../errors/warnings.js';
import type { RunOptions } from '../exec/options.js';
import type { Program } from '../exec/program.js';
import { checkLongRun, refuseRereading } from '../exec/saved-state.js';
import { refuseStateful } from '../exec/single-records.js';
import type { Plan } from '../tree/plan.js';
import { someNode } from '../tree/traverse.js';
import { FACT_FIELDS } from './facts.js';
import { type KafkaOptions, queryOptionsOf } from './options.js';
import { messageResult } from './rows.js';
import { Stream } from './stream.js';

const IN_A_GROUP = 'in a consumer group without the option state: a rebalance would lose what it holds';

/** A query that is compiled for messages. */
export class MessageQuery {
  /** Whether each row stems from the message that was just read, and so can take its key and headers. */
  readonly rowsHaveMessages: boolean;
  /** Whether a message calls for code that may be async. */
  readonly mayWait: boolean;
  readonly forwardsTombstones: boolean;
  private readonly program: Program;
  private readonly runOptions: RunOptions;
  private readonly warned = new Set<string>();

  constructor(
    sql: string,
    readonly options: KafkaOptions,
  ) {
    const forQuery = queryOptionsOf(options);
    this.program = prepare(sql, forQuery, { facts: FACT_FIELDS }).programFor();
    this.runOptions = { ...resolveRunOptions(forQuery), onWarning: (warning) => this.warn(warning) };
    const { to, key, tombstones, state, keepPartitions } = options;
    if (state) refuseUnending(this.program, this.runOptions);
    else refuseStateful(this.program, IN_A_GROUP);
    // These would otherwise be refused only when a partition is first assigned.
    checkLongRun(this.program, this.runOptions);
    messageResult(this.program, options, this.runOptions);

    this.mayWait = Boolean(options.decode ?? options.encode ?? this.program.callsAsync);
    this.rowsHaveMessages = !someNode(this.program.plan, holdsRowsBack);
    if (keepPartitions && state?.scope === 'topic' && !this.rowsHaveMessages)
      throw invalidOption(
        "With the scope 'topic' a row is of no one partition, so keepPartitions has none to keep.",
      );
    if (tombstones === 'forward' && typeof to !== 'string')
      throw invalidOption('A tombstone has no row to choose its topic by, so it cannot be forwarded.');
    // A tombstone would delete nothing where the rows have other keys than their messages.
    const keepsKeys = this.rowsHaveMessages && key === undefined && typeof to === 'string';
    this.forwardsTombstones = tombstones === undefined ? keepsKeys : tombstones === 'forward';
  }

  open(): Stream {
    return new Stream(this.program, this.options, this.runOptions);
  }

  /** Each stream would give the same warnings. None skips a bad record: it is a dead letter, or ends the run. */
  warn(warning: Warning): void {
    if (warning.code === 'RECORDS_SKIPPED') return;
    if (this.warned.size < this.warned.add(warning.message).size) this.options.onWarning?.(warning);
  }
}

function refuseUnending(program: Program, { every }: RunOptions): void {
  refuseRereading(program, option('state'));
  if (program.passes === 0) refuseStateful(program, 'in a consumer group');
  if (!program.waits || every) return;
  throw queryError('STATEFUL_QUERY', 'The query waits for the end of its input, and a topic has none.', {
    hint: `Group by a window under ${option('watermark')}, or send the result so far with ${option('every')}.`,
  });
}

function holdsRowsBack(node: Plan): boolean {
  const readsInput = someNode(node, (below) => below.kind === 'scan' && below.table === undefined);
  return readsInput && ['aggregate', 'window', 'sort'].includes(node.kind);
}
