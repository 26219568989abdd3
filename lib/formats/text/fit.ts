import { displayWidth } from '../../errors/display.js';

export const GAP = '  ';
export const ELLIPSIS = '…';

/** Text cut shorter than this says too little; it is better to show fewer columns. */
const NARROWEST_TEXT = 8;
/** A number is cut only past this width, since the start of one is of no use. */
const NARROWEST_NUMBER = 24;

export interface Extent {
  readonly width: number;
  readonly numeric: boolean;
}

let graphemes: Intl.Segmenter | undefined;

/**
 * The widths at which columns fit a terminal. The widest give way first; where even that is not
 * enough, the last ones get no width, and room is left for an ellipsis in their place.
 */
export function fitWidths(columns: readonly Extent[], available: number): number[] {
  const least = columns.map(({ width, numeric }) =>
    Math.min(width, numeric ? NARROWEST_NUMBER : NARROWEST_TEXT),
  );
  const room = span(least) <= available ? available : available - GAP.length - ELLIPSIS.length;
  const widths: number[] = [];
  for (const width of least) {
    if (span(widths) + GAP.length + width > room && widths.length > 0) break;
    widths.push(Math.max(1, Math.min(width, room)));
  }

  const isCut = (index: number): boolean => widths[index] < columns[index].width;
  for (let spare = room - span(widths); spare > 0; spare--) {
    const cut = [...widths.keys()].filter(isCut);
    if (cut.length === 0) break;
    widths[cut.reduce((narrowest, index) => (widths[index] < widths[narrowest] ? index : narrowest))]++;
  }
  return widths;
}

function span(widths: readonly number[]): number {
  return widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);
}

/** As much of `text` as fits in `width` with an ellipsis after it. No character is split. */
export function cutToWidth(text: string, width: number): string {
  graphemes ??= new Intl.Segmenter();
  let room = width - ELLIPSIS.length;
  if (/^[ -~]*$/.test(text)) return text.slice(0, room) + ELLIPSIS;
  for (const { segment, index } of graphemes.segment(text)) {
    room -= displayWidth(segment);
    if (room < 0) return text.slice(0, index) + ELLIPSIS;
  }
  return text;
}
