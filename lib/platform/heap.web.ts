/** No browser says how large its heap may grow. */
export function heapAllowance(): number {
  return 512 * 1024 * 1024;
}
