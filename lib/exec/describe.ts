import { isRowError, withDetails } from '../errors/error.js';
import type { RaisedWarnings } from '../errors/warnings.js';
import { collectingWarnings } from '../errors/warnings.js';
import type { PartReader, SourceLayout } from '../formats/format.js';
import type { ByteReader } from '../formats/reader.js';
import { type Findings, Survey } from '../formats/survey/survey.js';
import type { Settings, Variant } from '../values/value.js';
import { Faults } from './faults.js';
import type { RunOptions } from './options.js';
import { layoutOf, notesOf } from './reading/layout.js';
import type { ByteSource } from './reading/source.js';
import { readersOver } from './reading/survey.js';

/** What a whole input holds. */
export interface Description extends Findings {
  /** How each source is written. */
  readonly layouts: readonly (SourceLayout | 'empty')[];
}

/** Reads every record of the sources, and closes them. Bad records go as `onError` says. */
export async function describeSources(
  sources: readonly ByteSource[],
  options: RunOptions,
  settings: Settings,
): Promise<Description> {
  const { host, onWarning } = options;
  const survey = new Survey(settings);
  const faults = new Faults(options, false);
  const raised: RaisedWarnings = new Map();
  const reading = { ...options.reading, inferTypes: false };
  const layouts: (SourceLayout | 'empty')[] = [];
  try {
    for (const source of sources) {
      const layout = await layoutOf(source, reading, host);
      layouts.push(layout);
      for (const note of notesOf(layout, source.name)) onWarning(note);
      if (layout !== 'empty') survey.addColumns(layout.columns ?? []);
      const wanted = { fields: [Survey.FIELD], settings, host, use: 'last' } as const;
      for await (const reader of readersOver({ source, layout, options: reading }, wanted))
        await addRecords(reader, survey, faults, raised, source.name);
    }
  } finally {
    for (const source of sources) source.close();
  }
  for (const warning of raised.values()) onWarning(warning);
  const skipped = faults.skippedWarning();
  if (skipped) onWarning(skipped);
  return { ...survey.findings(), layouts };
}

async function addRecords(
  reader: ByteReader | PartReader,
  survey: Survey,
  faults: Faults,
  raised: RaisedWarnings,
  source: string | undefined,
): Promise<void> {
  const record = reader.field(0);
  const next = (): boolean => reader.next();
  for (let more = true; more; ) {
    try {
      more = collectingWarnings(raised, next);
      if (more) survey.add(record() as Variant);
    } catch (error) {
      if (!isRowError(error)) throw error;
      await faults.settle(withDetails(error, { source, line: reader.line, record: reader.raw() }));
    }
  }
}
