// Pushes objects through a run one at a time, as a Kafka partition does.
import { prepare, resolveRunOptions } from '../../dist/lib/api/prepare.js';
import { RecordFeed } from '../../dist/lib/exec/record-feed.js';
import { Run } from '../../dist/lib/exec/run.js';
import { performNow } from '../../dist/lib/exec/task.js';

/** `rows` gets each row, and the code of each bad record, in order. */
export function startFeed(sql, { tuning, ...options } = {}, rows = []) {
  const onError = ({ code }) => void rows.push(code);
  const run = new Run(
    prepare(sql, options, { tuning }).programFor(),
    resolveRunOptions({ ...options, onError }, { tuning }),
    'objects',
    { push: (row) => rows.push(row) > 0 },
  );
  const feed = new RecordFeed(run);
  const perform = (task) => task && performNow(task, run.warnings.raised);
  perform(feed.begin());
  return {
    run,
    rows,
    push(...records) {
      for (const record of records) if (feed.isWanted) perform(feed.push(record));
    },
    tick: () => perform(run.tick()),
    giveSoFar: () => perform(run.editions.giveSoFar()),
    end() {
      perform(feed.end());
      run.close();
      return rows;
    },
  };
}
