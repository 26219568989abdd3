import { relative, resolve } from 'node:path';
import { durationOf } from '../api/durations.js';
import type { Keeper } from '../exec/long-runs/parts.js';
import type { Chore } from '../exec/long-runs/pulse.js';
import type { OpenedSource } from '../exec/reading/split.js';
import type { Run } from '../exec/run.js';
import { refuseRereading, refuseSpilledTables } from '../exec/saved-state.js';
import type { Task } from '../exec/task.js';
import { CheckpointFolder } from '../hosts/node/checkpoint/folder.js';
import { GrowingFile } from '../hosts/node/checkpoint/growing-file.js';
import type { Imprint } from '../hosts/node/checkpoint/imprint.js';
import { lockFolder } from '../hosts/node/checkpoint/lock.js';
import { FixedPlaces, type Place } from '../hosts/node/checkpoint/places.js';
import { mismatch, type Snapshot, writeSnapshot } from '../hosts/node/checkpoint/snapshot.js';
import type { Follower } from '../hosts/node/follow/follower.js';
import { unlessMissing } from '../hosts/node/follow/rotation.js';
import { filesAt } from '../hosts/node/paths.js';
import { callOf } from '../tree/expression.js';
import { expressionsOf } from '../tree/plan.js';
import { allNodes, someNode } from '../tree/traverse.js';
import { warn } from './messages.js';
import type { Request } from './request.js';
import { usageError } from './usage.js';

const USUAL_PAUSE_MS = 2000;
/** A large state is saved less often, so that saving takes at most this part of the time. */
const MOST_OF_THE_TIME = 1 / 20;

/** The command's own part of a snapshot. Its paths are relative to the folder, so that all can be moved together. */
interface Position {
  readonly savedAt: number;
  readonly operands: readonly string[];
  readonly places: readonly Place[];
  /** Present once a row is in the file of `--out`. Until then a run starts that file afresh. */
  readonly out?: { readonly imprint: Imprint; readonly format: string; readonly writer: unknown } | undefined;
  readonly rejects?: Imprint | undefined;
}

/** `--checkpoint`: saves the input's places, the state and the outputs' lengths as one, and resumes from them. */
export class Checkpoints implements Keeper {
  readonly out: GrowingFile | undefined;
  readonly rejects: GrowingFile | undefined;
  /** Set where the files are followed. */
  follower: Follower | undefined = undefined;
  private readonly fixed: FixedPlaces;
  /** Only its header can still be read. */
  private readonly last: Snapshot<Position> | undefined;
  private readonly pauseMs: number | undefined;

  private constructor(
    private readonly folder: CheckpointFolder,
    private readonly request: Request,
  ) {
    const { out, rejects, 'checkpoint-every': every } = request.flags;
    this.pauseMs = every === undefined ? undefined : Number(durationOf(every, 'checkpointEvery')) / 1000;
    this.last = folder.load((snapshot: Snapshot<Position>) => snapshot, warn);
    this.fixed = new FixedPlaces(this.saved?.places ?? []);
    this.checkInput();
    [this.out, this.rejects] = [out, rejects].map((path) =>
      path === undefined ? undefined : new GrowingFile(path),
    );
  }

  /** The lock goes with the process. */
  static async open(path: string, request: Request): Promise<Checkpoints> {
    const folder = new CheckpointFolder(path);
    await lockFolder(path);
    return new Checkpoints(folder, request);
  }

  get saved(): Pick<Position, 'places' | 'savedAt'> | undefined {
    const position = this.last?.position;
    const absolute = (place: Place): Place => ({ ...place, path: resolve(this.folder.path, place.path) });
    return position && { savedAt: position.savedAt, places: position.places.map(absolute) };
  }

  begin(run: Run, input: readonly OpenedSource[]): readonly OpenedSource[] {
    const { out, rejects } = this.last?.position ?? {};
    this.last?.check(run);
    refuseUnsaved(run, this.out !== undefined);
    if (out && (!this.out || out.format !== this.formatOf(run)))
      throw mismatch(this.folder.path, '--out', out.format);
    const marked = this.follower ? input : input.map((opened) => this.fixed.mark(opened));
    if (out) this.out?.check(out.imprint);
    if (rejects) this.rejects?.check(rejects);
    if (!out) this.out?.startFrom(0);
    if (!rejects) this.rejects?.startFrom(0);
    return marked;
  }

  resume(run: Run): Chore {
    const { out, rejects } = this.last?.position ?? {};
    refuseSpilledTables(run, '--checkpoint');
    this.folder.load(
      (snapshot) => snapshot.restore(run),
      () => undefined,
    );
    if (rejects) this.rejects?.startFrom(rejects.length);
    if (out) {
      this.out?.startFrom(out.imprint.length);
      run.result.writer?.resume?.(out.writer);
      run.delivery.hasRows = true;
    }
    return {
      pauseMs: (tookMs) => this.pauseMs ?? Math.max(USUAL_PAUSE_MS, tookMs / MOST_OF_THE_TIME),
      do: () => this.save(run),
    };
  }

  /** The outputs are on disk before the checkpoint that counts on them. */
  *save(run: Run): Task {
    yield* run.idle();
    const imprint = run.delivery.hasRows ? this.out?.sync() : undefined;
    const position: Position = {
      savedAt: Date.now(),
      operands: this.operands,
      places: (this.follower?.places ?? this.fixed.all).map((place) => ({
        ...place,
        path: this.portable(place.path),
      })),
      out: imprint && { imprint, format: this.formatOf(run), writer: run.result.writer?.save?.() },
      rejects: this.rejects?.sync(),
    };
    this.folder.save((write) => writeSnapshot(run, position, write));
  }

  givesPartialResult({ program }: Run): boolean {
    return program.waits && !this.out;
  }

  private get operands(): string[] {
    return this.request.files.map((path) => this.portable(path));
  }

  private portable(path: string): string {
    return relative(this.folder.path, path);
  }

  private formatOf({ format, options }: Run): string {
    return `${format}${options.writing.flatten ? ', flattened' : ''}`;
  }

  /** Files may come and go between runs, as a shell's glob has them. With none in common it is another input. */
  private checkInput(): void {
    if (!this.last) return;
    const { operands, places } = this.last.position;
    const known = [...operands, ...places.map(({ path }) => path)];
    const isKnown = (operand: string): boolean =>
      known.includes(operand) ||
      unlessMissing(() => filesAt(resolve(this.folder.path, operand)))?.some(({ path }) =>
        known.includes(this.portable(path)),
      ) === true;
    if (!this.operands.some(isKnown)) throw mismatch(this.folder.path, 'input', operands.join(' '));
  }
}

/** Refuses a run that has state which no checkpoint holds. */
function refuseUnsaved({ program, result: { writer }, format, options }: Run, hasFile: boolean): void {
  refuseRereading(program, '--checkpoint');
  const expressions = allNodes(program.plan).flatMap(expressionsOf).flatMap(allNodes);
  if (expressions.some((expr) => callOf(expr, 'monotonically_increasing_id')))
    throw usageError(
      'monotonically_increasing_id() would start again after a checkpoint.',
      'Use count(*) OVER (ROWS UNBOUNDED PRECEDING).',
    );
  // Its rows then all come after the last checkpoint.
  if (program.waits && !someNode(program.plan, ({ kind }) => kind === 'union')) return;
  const holdsRows = format === 'parquet' || options.writing.allColumns;
  if (holdsRows || (hasFile && writer && !writer.independentRows && !writer.save)) {
    const what = options.writing.allColumns ? '--all-columns' : `The format ${format}`;
    throw usageError(
      `${what} cannot be resumed from a checkpoint.`,
      'Write ndjson, json, csv, tsv or logfmt.',
    );
  }
}
