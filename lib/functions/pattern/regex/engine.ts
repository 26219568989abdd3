export interface Match {
  /** Offsets in the text. */
  readonly start: number;
  readonly end: number;
  /** What a group matched, or '' where it took no part. Good until the engine's next search. */
  group(index: number): string;
}

export interface Matcher {
  test(text: string): boolean;
  /** The first match that starts at or after an offset. Anchors and lookbehinds see the whole text. */
  find(text: string, from: number): Match | undefined;
}
