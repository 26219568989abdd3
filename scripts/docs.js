// Writes docs/functions.md from the functions' definitions. It reads dist/, so build first.
import { writeFileSync } from 'node:fs';
import { functionsPage } from '../dist/lib/cli/functions.js';

writeFileSync(new URL('../docs/functions.md', import.meta.url), functionsPage());
