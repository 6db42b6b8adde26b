// The commands that write. `before` prepares the home, and `rival` runs at the same time (by default, the command itself).
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../checkout.js';

const loseTranscripts = (home) => rmSync(join(home, '.claude/projects'), { recursive: true });

const copyReview = (home) => cpSync(join(root, 'fixtures/formats/review-1.html'), join(home, 'project/review.html'));

/** Comments on the first step of out.json. */
function comment(home) {
  const path = join(home, 'project/out.json');
  const session = JSON.parse(readFileSync(path, 'utf8'));
  const [{ id: event, step }] = session.events;
  session.comments = [{ id: 'c', event, step, replyTo: null, author: '', time: session.startedAt, text: 'Why?' }];
  writeFileSync(path, JSON.stringify(session));
}

export const CASES = {
  replay: { before: ['f1c7 -o out.html'], command: 'd3e0 -o out.html' },
  export: { before: ['export f1c7 -o out.json'], command: 'export d3e0 -o out.json' },
  comments: {
    before: ['export d3e0 -o out.json', comment, 'export out.json -o out.html'],
    command: 'd3e0 --title Again -o out.html',
  },
  'json-comments': { before: ['export d3e0 -o out.json', comment], command: 'export d3e0 --title Again -o out.json' },
  review: { before: ['link add d3e0 HEAD'], command: 'review HEAD -o review.html' },
  'review-comments': {
    before: [copyReview, 'review review.html -o out.html'],
    command: 'review review.html --title Again -o out.html',
  },
  site: {
    before: ['export f1c7 -f site'],
    command: 'export d3e0 a7f3 -f site',
    rival: 'export e4d9 c09a -f site',
  },
  install: { command: 'export d3e0 -f claude-jsonl --install --cwd .' },
  codex: { command: 'export d3e0 --install --to codex --cwd .', rival: 'export a7f3 --install --to codex --cwd .' },
  gemini: { command: 'export d3e0 --install --to gemini --cwd .', rival: 'export a7f3 --install --to gemini --cwd .' },
  opencode: { command: 'export d3e0 --install --to opencode --cwd .' },
  migrate: { command: 'migrate --yes' },
  undo: { before: ['migrate --yes'], command: 'migrate --undo --yes' },
  archive: { command: 'archive --source claude-code --limit 5' },
  unarchive: { before: ['archive d3e0', loseTranscripts], command: 'archive restore d3e0' },
  link: { before: ['link add f1c7 HEAD'], command: 'link add d3e0 HEAD', rival: 'link add a7f3 HEAD' },
  search: { command: 'search discount --json', printsResult: true },
  stats: { command: 'stats --json', printsResult: true },
  hooks: { command: 'hooks install' },
  unhook: { before: ['hooks install'], command: 'hooks uninstall' },
  mcp: { command: 'mcp install' },
  restore: {
    before: ['restore d3e0 src/cart.js --step 0 -o cart.js'],
    command: 'restore d3e0 src/cart.js --force -o cart.js',
  },
  publish: { before: ['publish f1c7 --yes'], command: 'publish d3e0 --yes', rival: 'publish a7f3 --yes' },
  'publish-review': { before: [copyReview], command: 'publish review.html --yes', rival: 'publish a7f3 --yes' },
};
