// The commands that write. `before` prepares the home, and `rival` runs at the same time (by default, the command itself).
import { rmSync } from 'node:fs';
import { join } from 'node:path';

const loseTranscripts = (home) => rmSync(join(home, '.claude/projects'), { recursive: true });

export const CASES = {
  replay: { before: ['f1c7 -o out.html'], command: 'd3e0 -o out.html' },
  export: { before: ['export f1c7 -o out.json'], command: 'export d3e0 -o out.json' },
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
  restore: { before: ['restore d3e0 src/cart.js --step 0 -o cart.js'], command: 'restore d3e0 src/cart.js -o cart.js' },
  publish: { before: ['publish f1c7 --yes'], command: 'publish d3e0 --yes', rival: 'publish a7f3 --yes' },
};
