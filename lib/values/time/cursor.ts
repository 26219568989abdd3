const ZERO = 48;

/** A place in a date's or a timestamp's text, which the readers move forward. */
export class TimeCursor {
  at = 0;
  /** How many digits the last `number` read. */
  width = 0;

  constructor(readonly text: string) {}

  get atEnd(): boolean {
    return this.at === this.text.length;
  }

  /** Moves past `character` if it is next. */
  take(character: string): boolean {
    if (this.text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  /** Moves past `word` if it is next, in any letter case. */
  takeWord(word: string): boolean {
    const found =
      this.text.startsWith(word, this.at) ||
      this.text.slice(this.at, this.at + word.length).toLowerCase() === word.toLowerCase();
    if (found) this.at += word.length;
    return found;
  }

  /** Moves past a match of a sticky pattern. */
  takeMatch(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text)?.[0];
    this.at += match?.length ?? 0;
    return match;
  }

  /** Reads up to `most` digits. It gives NaN, which fails every range check, for fewer than `least`. */
  number(least: number, most: number): number {
    const { text, at: start } = this;
    const limit = Math.min(text.length, start + most);
    let value = 0;
    let at = start;
    for (; at < limit; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit < 0 || digit > 9) break;
      value = value * 10 + digit;
    }
    this.at = at;
    this.width = at - start;
    return this.width < least ? Number.NaN : value;
  }

  /** Reads up to `most` digits after a decimal point, as microseconds. Finer digits are dropped. */
  fraction(least: number, most: number): number {
    let micros = this.number(least, Math.min(most, 6));
    for (let width = this.width; width < 6; width++) micros *= 10;
    if (this.width === 6) this.number(0, most - 6);
    return micros;
  }

  digitsAhead(): number {
    const start = this.at;
    this.number(0, this.text.length);
    this.at = start;
    return this.width;
  }
}
