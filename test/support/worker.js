import { work } from '../../dist/lib/api/worker.js';

work();
