/**
 * Whether to check the row of this number, where checking means decoding what could pass as bytes. A layout
 * fills its column, so a sample finds it. The stride is prime, to be out of step with data that repeats.
 */
export const isSampled = (row: number): boolean => row < 1024 || row % 251 === 0;
