// npm run bench -- [--only PART,…] [--real FOLDER] [SESSION.jsonl…]
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchGeneration, benchReal } from './generation.js';
import { benchFiles, benchProject, benchRewrites } from './growth.js';
import { benchHistory, benchSearch } from './history.js';
import { heavyHome, ordinarySession } from './inputs/index.js';
import { benchListing } from './listing.js';
import { benchMcp } from './mcp.js';
import { benchReview } from './review.js';
import { benchViewer } from './viewer.js';
import { benchWhy } from './why.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, real: { type: 'string' } },
});
const fromUser = (path) => resolve(process.env.INIT_CWD ?? '.', path);

const sessions = (sizes) => Promise.all(positionals.length ? positionals.map(fromUser) : sizes.map(ordinarySession));

const PARTS = {
  real: () => (values.real ? benchReal(fromUser(values.real)) : console.log('\nReal sessions need --real FOLDER.')),
  generation: async () => benchGeneration(await sessions([2, 20, 200, 750])),
  rewrites: benchRewrites,
  files: benchFiles,
  project: benchProject,
  viewer: async () => benchViewer(await sessions([2, 20, 200])),
  listing: benchListing,
  history: benchHistory,
  search: async () => benchSearch(await heavyHome()),
  why: async () => benchWhy(await heavyHome()),
  mcp: async () => benchMcp(await heavyHome()),
  review: benchReview,
};

const chosen = values.only?.split(',') ?? (positionals.length ? ['generation', 'viewer'] : Object.keys(PARTS));
if (!chosen.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`--only takes some of ${Object.keys(PARTS).join(',')}`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of chosen) await PARTS[name]();
