// npm run bench -- [--generator SCRIPT] [--only PART] [SESSION.jsonl…]
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../scripts/checkout.js';
import { benchGeneration } from './generation.js';
import { benchHistory } from './history.js';
import { benchListing } from './listing.js';
import { benchMcp } from './mcp.js';
import { generated } from './measure.js';
import { benchReview } from './review.js';
import { benchViewer } from './viewer.js';
import { benchWhy } from './why.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    generator: { type: 'string', default: join(root, '..', 'shared', 'tools', 'make-corpus.py') },
    only: { type: 'string' },
  },
});
const fromUser = (path) => resolve(process.env.INIT_CWD ?? '.', path);
const generator = fromUser(values.generator);
if (!positionals.length && !existsSync(generator)) {
  console.error('Give session files to measure, or a corpus generator: see docs/performance.md.');
  process.exit(2);
}

const sessions = (sizes = [2, 20, 200]) =>
  positionals.length
    ? positionals.map(fromUser)
    : sizes.map((size) => generated(generator, 'session', `${size}.jsonl`, size));

const PARTS = {
  generation: () => benchGeneration(sessions([2, 20, 200, 750])),
  viewer: () => benchViewer(sessions()),
  // Their inputs can only be generated.
  listing: () => positionals.length || benchListing(generator),
  history: () => positionals.length || benchHistory(generator),
  mcp: () => positionals.length || benchMcp(generated(generator, 'home', 'home', 1.24)),
  review: () => positionals.length || benchReview(),
  why: () => positionals.length || benchWhy(generated(generator, 'home', 'home', 1.24)),
};

console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const [name, part] of Object.entries(PARTS)) if (!values.only || values.only === name) await part();
