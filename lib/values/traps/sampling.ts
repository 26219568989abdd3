const [ALL_UP_TO, DENSE_UP_TO] = [1024, 65_536];
/** They are prime, to be out of step with data that repeats. */
const [DENSE_STRIDE, SPARSE_STRIDE] = [251, 4093];

/** Picks the rows to check, where checking means decoding what could pass as bytes. A layout fills its column, so a sample finds it. */
export class Sample {
  /** How many rows come before the next that is picked. Lower it for rows that pass unasked. */
  gap = 0;
  private rows = 0;

  picksNext(): boolean {
    if (this.gap-- > 0) return false;
    const stride = this.rows < ALL_UP_TO ? 1 : this.rows < DENSE_UP_TO ? DENSE_STRIDE : SPARSE_STRIDE;
    if (this.rows < DENSE_UP_TO) this.rows += stride;
    this.gap = stride - 1;
    return true;
  }
}
