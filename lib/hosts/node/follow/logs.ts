import { relative, resolve } from 'node:path';
import type { Warning } from '../../../errors/warnings.js';
import type { Bookmark } from '../../../exec/reading/bookmark.js';
import type { Partition } from '../../../formats/partition.js';
import type { Place } from '../checkpoint/places.js';
import { type FoundFile, filesAt } from '../paths.js';
import { Log } from './log.js';
import {
  type FileFacts,
  factsOf,
  findLog,
  oldestFirst,
  openContent,
  openIfThere,
  originsOf,
  rotationsOf,
  unlessMissing,
} from './rotation.js';

/** These cannot be read while they grow. */
export const PACKED_FILE = /\.(?:gz|zst|bz2|xz|parquet)$/i;

export interface Following {
  /** Files, folders and globs. */
  readonly paths: readonly string[];
  /** Whether a file is the run's own output. */
  readonly isOwn: (path: string) => boolean;
  readonly onWarning: (warning: Warning) => void;
}

/** Knows which logs there are, and in what order to read them: under each name, the older first. */
export class Logs {
  all: Log[] = [];
  private files: readonly FoundFile[] = [];
  /** Every name that is followed, or has been. */
  private readonly names = new Set<string>();
  private partitions = new Map<string, Partition>();
  private readonly refused = new Set<string>();

  constructor(private readonly following: Following) {}

  /** With no checkpoint, rotations that the paths name are history: each is read once, before its log. */
  begin(): void {
    this.list();
    const history = this.files.flatMap((file) => {
      const [origin, facts] = [this.originOf(file.path), factsOf(file.path)];
      return origin && facts ? [{ origin, facts }] : [];
    });
    for (const { origin, facts } of history.sort((one, other) => oldestFirst(one.facts, other.facts)))
      this.add(origin, facts);
    this.findNew();
  }

  /** `savedAt` is the checkpoint's time, in milliseconds. */
  async resume(places: readonly Place[], savedAt: number): Promise<void> {
    this.list();
    const spellings = new Map(this.files.map(({ path }) => [resolve(path), path]));
    const rotatedSince = new Map<string, number>();
    for (const { path: saved, inode, imprint, bookmark } of places) {
      const path = spellings.get(saved) ?? relative('.', saved);
      const [file, descriptor] = (await findLog(path, inode, imprint)) ?? [];
      if (file) this.keep(path, file, descriptor, { ...bookmark, isDone: false });
      else this.lost(path);
      if (file && file.path !== path) rotatedSince.set(path, file.modified);
      else if (!file || imprint.length === 0) rotatedSince.set(path, savedAt);
    }
    for (const [path, time] of rotatedSince)
      for (const file of this.unseenRotations(path, time))
        this.keep(path, file, await openContent(file.path));
    this.findNew();
  }

  /** Looks again at what the folders and globs hold. */
  list(): void {
    const { paths, isOwn } = this.following;
    const found = paths.flatMap((path) => unlessMissing(() => filesAt(path)) ?? [{ path, partition: [] }]);
    this.files = found.filter(({ path }) => !isOwn(path));
    this.partitions = new Map(this.files.map(({ path, partition }) => [path, partition]));
    this.names.clear();
    for (const { path } of [...this.files, ...this.all]) this.names.add(path);
  }

  /** Adds a log for each name that has a new file, and gives the logs that have their names. */
  findNew(): Set<Log> {
    const byInode = new Map(this.all.map((log) => [log.inode, log]));
    const named = new Set<Log>();
    for (const { path } of this.files) {
      const facts = this.originOf(path) ? undefined : factsOf(path);
      if (!facts) continue;
      const known = byInode.get(facts.inode);
      const before = known ? undefined : this.all.findLast((log) => log.path === path);
      // One that is compressed by now is the log that is still open here.
      for (const file of before ? this.unseenRotations(path, before.modified) : [])
        if (!PACKED_FILE.test(file.path)) this.add(path, file);
      const log = known ?? this.add(path, facts);
      if (!log) continue;
      if (!named.has(log)) log.path = path;
      byInode.set(log.inode, log);
      named.add(log);
    }
    return named;
  }

  /** For a log whose file was truncated: moves it to the copy that was made first, and says whether there is one. */
  async moveToCopy(log: Log): Promise<boolean> {
    const copy = await findLog(log.path, log.inode, log.place.imprint);
    if (copy) log.moveTo(copy[0].inode, copy[1]);
    else this.lost(log.path);
    return copy !== undefined;
  }

  remove(log: Log): void {
    log.close();
    this.all = this.all.filter((other) => other !== log);
  }

  /** A rotation is reached by way of its log, and else its rows would come twice. */
  private originOf(path: string): string | undefined {
    return originsOf(path).find((origin) => this.names.has(origin));
  }

  private unseenRotations(path: string, since: number): FileFacts[] {
    const isUnseen = (file: FileFacts): boolean => !this.all.some(({ inode }) => inode === file.inode);
    return rotationsOf(path).filter((file) => file.modified >= since && isUnseen(file));
  }

  private add(path: string, file: FileFacts): Log | undefined {
    if (!PACKED_FILE.test(file.path)) return this.keep(path, file, openIfThere(file.path));
    if (!this.refused.has(file.path))
      this.warn('FILE_NOT_FOLLOWED', `${file.path}: It is not plain text, so it is not read.`);
    this.refused.add(file.path);
    return undefined;
  }

  private keep(
    path: string,
    { inode }: FileFacts,
    descriptor: number | undefined,
    bookmark?: Bookmark,
  ): Log | undefined {
    if (descriptor === undefined) return undefined;
    const log = new Log(path, this.partitions.get(path) ?? [], inode, descriptor, bookmark);
    this.all.push(log);
    this.names.add(path);
    return log;
  }

  private lost(path: string): void {
    const message = `${path}: It was truncated or removed, and no copy is beside it. Any rows that had not been read are lost.`;
    this.warn('FILE_TRUNCATED', message);
  }

  private warn(code: string, message: string): void {
    this.following.onWarning({ code, message });
  }
}
