import { excerpt } from '../../errors/display.js';
import { Suspect } from '../../errors/warnings.js';
import type { Variant } from '../value.js';
import { arrayIn, matchKey, objectIn, ownValue, variantField } from '../variant.js';

/**
 * Watches the fields that a query reads of a VARIANT that no reader watches, such as an exploded element.
 * Any read looks out for them all, so a field that only filtered-out rows have still counts as seen.
 */
export class FieldWatch {
  private readonly suspects: Suspect[] = [];

  /** Gives what to call with each VARIANT that the field is read of. `shown` is the field as the message names it. */
  lookout(name: string, shown: string): (variant: Variant) => void {
    const { suspects } = this;
    const message = `The field ${excerpt(shown)} is in no record`;
    if (!suspects.some((suspect) => suspect.name === name))
      suspects.push(new Suspect({ code: 'FIELD_NEVER_SEEN', message, name }));
    return (variant) => {
      for (const suspect of suspects) if (suspect.isWanted) search(variant, suspect);
    };
  }

  reader(name: string, shown: string): (variant: Variant) => Variant | null {
    const look = this.lookout(name, shown);
    return (variant) => {
      look(variant);
      return variantField(variant, name);
    };
  }
}

function search(variant: Variant | null, suspect: Suspect): void {
  if (variant === null || ownValue(variant) === null) return;
  const [array, object] = [arrayIn(variant), objectIn(variant)];
  if (array) for (const element of array) search(element, suspect);
  else if (object && matchKey(object, suspect.name) !== undefined) suspect.sighted();
  else suspect.missedAmong(object?.keys() ?? []);
}
