import { didYouMean, quoted } from '../../errors/display.js';
import { queryError, type SqlxError, withDetails } from '../../errors/error.js';
import { parseType } from '../../parser/index.js';
import { foldName, isText } from '../../types/traits.js';
import type { SqlType } from '../../types/types.js';
import { checkTimeZone } from '../../values/time/zone.js';
import { warnOfTimePattern } from '../../values/traps/time-patterns.js';
import type { Settings } from '../../values/value.js';
import type { CallSite } from '../definition.js';

const PATTERN_OPTIONS: Partial<Record<SqlType['kind'], string>> = {
  date: 'dateFormat',
  timestamp: 'timestampFormat',
  timestamp_ntz: 'timestampNTZFormat',
};

const COMMON = [...Object.values(PATTERN_OPTIONS), 'timeZone', 'mode', 'columnNameOfCorruptRecord'];

/** They steer how files are read or schemas are guessed, so they change nothing for one value. */
const WITHOUT_EFFECT = ['header', 'inferSchema', 'multiLine', 'samplingRatio', 'compression'];

/** The last argument of `from_json` and its like: a constant map, whose keys match in any letter case. */
export class Options {
  /** The query's settings, in the zone that `timeZone` names. */
  readonly settings: Settings;
  private readonly values = new Map<string, string>();

  constructor(call: CallSite, index: number, own: readonly string[]) {
    const supported = [...own, ...COMMON];
    const accepted = new Set([...supported, ...WITHOUT_EFFECT].map(foldName));
    for (const [name, value] of givenOptions(call, index)) {
      if (!accepted.has(foldName(name))) {
        const hint = didYouMean(name, supported) ?? `It has ${supported.join(', ')}.`;
        throw queryError('INVALID_OPTIONS', `${call.name} does not support the option ${quoted(name)}.`, {
          hint,
        });
      }
      if (value !== null) this.values.set(foldName(name), value);
    }
    for (const name of Object.values(PATTERN_OPTIONS)) warnOfTimePattern(this.text(name));
    const timeZone = this.text('timeZone') ?? call.settings.timeZone;
    checkTimeZone(timeZone);
    this.settings = { ...call.settings, timeZone };
  }

  text(name: string): string | undefined {
    return this.values.get(foldName(name));
  }

  flag(name: string, usual: boolean): boolean {
    const text = this.text(name) ?? String(usual);
    if (!/^(?:true|false)$/i.test(text)) throw this.invalid(name, 'true or false');
    return text.toLowerCase() === 'true';
  }

  /** The pattern given for dates or timestamps of this type. */
  pattern(type: SqlType): string | undefined {
    const name = PATTERN_OPTIONS[type.kind];
    return name && this.text(name);
  }

  invalid(name: string, wanted: string): SqlxError {
    return queryError(
      'INVALID_OPTIONS',
      `The option ${name} must be ${wanted}, not ${quoted(this.text(name) ?? '')}.`,
    );
  }
}

function givenOptions(call: CallSite, index: number): Iterable<readonly [string, string | null]> {
  const type = call.types.at(index);
  if (!type) return [];
  const map = type.kind === 'map' && isText(type.key) && isText(type.value) && call.constant(index);
  if (map instanceof Map) return map;
  throw queryError('INVALID_OPTIONS', `The options of ${call.name} must be a constant map of text.`, {
    hint: "Write them as in map('dateFormat', 'dd/MM/yyyy').",
  });
}

/** The type that a constant argument spells in DDL. */
export function schemaArgument(call: CallSite, index: number): SqlType {
  const ddl = call.constant(index);
  const hint = "Write the schema as in 'id INT, tags ARRAY<STRING>'.";
  if (typeof ddl !== 'string') {
    throw queryError('INVALID_SCHEMA', `The schema of ${call.name} must be constant text.`, { hint });
  }
  try {
    return parseType(ddl);
  } catch (error) {
    throw withDetails(error, { hint });
  }
}
