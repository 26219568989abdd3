export const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** Where the text from `start` to `end` begins, once past any byte order mark. */
export function textStart(bytes: Uint8Array, start = 0, end = bytes.length): number {
  const hasMark =
    bytes[start] === BYTE_ORDER_MARK[0] &&
    end - start >= BYTE_ORDER_MARK.length &&
    BYTE_ORDER_MARK.every((byte, index) => bytes[start + index] === byte);
  return hasMark ? start + BYTE_ORDER_MARK.length : start;
}
