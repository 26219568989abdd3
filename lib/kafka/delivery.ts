import { setTimeout as sleep } from 'node:timers/promises';
import { runError } from '../errors/error.js';
import type { KafkaProducer, Position, Transaction } from './client.js';
import type { Member } from './member.js';
import type { Outbox } from './outbox.js';

const MOST_ATTEMPTS = 10;
const FIRST_PAUSE_MS = 10;

/** The protocol's ILLEGAL_GENERATION, UNKNOWN_MEMBER_ID and REBALANCE_IN_PROGRESS. */
const REBALANCE_CODES = [22, 25, 27];

/** Gets messages to the brokers. The producer has made its own retries by the time that it fails. */
export class Delivery {
  constructor(
    private readonly member: Member,
    private readonly producer: KafkaProducer,
  ) {}

  /** Writes each message at least once. */
  async send({ requests }: Outbox): Promise<void> {
    for (const { topic, messages } of requests)
      await persist(() => this.member.send(this.producer, topic, messages));
  }

  /** Commits the messages and the position together. It gives false, with neither done, if the group has moved on. */
  async transact(outbox: Outbox, position: Position, isOurs: () => Promise<boolean>): Promise<boolean> {
    let isCommitted = false;
    await persist(async () => {
      const transaction = (await this.producer.transaction?.()) as Transaction;
      try {
        const isWhole = await this.fill(transaction, outbox, position);
        isCommitted = isWhole && (await isOurs());
        await (isCommitted ? transaction.commit() : transaction.abort());
        return isWhole;
      } catch (error) {
        isCommitted = false;
        // A commit whose outcome is unknown cannot be aborted. The broker settles it when the id is next used.
        await transaction.abort().catch(() => Promise.reject(error));
        if (REBALANCE_CODES.includes(Object(error).code)) return true;
        if (Object(error).retriable === true) return false;
        throw error;
      }
    });
    return isCommitted;
  }

  /** The offsets go first: a broker refuses the first request while the last transaction is still closing, and a retried send is in doubt. */
  private async fill(transaction: Transaction, { requests }: Outbox, position: Position): Promise<boolean> {
    await this.member.commitIn(transaction, position);
    for (const { topic, messages } of requests)
      if (!(await this.member.send(transaction, topic, messages))) return false;
    return true;
  }
}

async function persist(attempt: () => Promise<boolean>): Promise<void> {
  for (let failed = 0; !(await attempt()); ) {
    if (++failed === MOST_ATTEMPTS)
      throw runError('KAFKA_SEND_FAILED', `The brokers did not take the rows whole in ${failed} attempts.`);
    await sleep(FIRST_PAUSE_MS * 2 ** failed);
  }
}
