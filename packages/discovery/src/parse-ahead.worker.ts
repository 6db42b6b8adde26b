import { workerData } from 'node:worker_threads';
import { parseAhead } from './parse-ahead.ts';

parseAhead(workerData);
