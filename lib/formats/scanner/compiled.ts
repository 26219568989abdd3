/** Each scanner's WebAssembly, in Base64. scripts/bundle.js fills it in, with what the build makes of `assembly/`. */
export const COMPILED = { json: '', csv: '' };
