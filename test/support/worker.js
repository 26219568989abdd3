import { work } from '../../dist/lib/cli/worker.js';

work();
