import { chmodSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { call, message, meta, prompt, rolloutName } from '../packages/discovery/src/assistants/codex/testing.ts';
import { scratch, tool, user, writeFiles } from '../packages/discovery/src/testing.ts';
import { code, World } from '../packages/history/src/links/testing.ts';
import { vibeReplay } from './command.ts';

const CART = `import { priceOf } from './prices.js';

export function totalOf(cart) {
  const subtotal = cart.items.reduce((sum, item) => sum + priceOf(item), 0);
  return subtotal + cart.shipping;
}
`;

const DISCOUNTS = `const CODES = new Map([
  ['WELCOME10', { percent: 10, expires: '2027-01-01' }],
  ['SPRING25', { percent: 25, expires: '2026-06-01' }],
]);

export function discountOf(code, subtotal) {
  const offer = CODES.get(code?.trim().toUpperCase());
  if (!offer) return 0;
  return Math.floor((subtotal * offer.percent) / 100);
}
`;

const EXPIRY = [
  '  const lastMoment = Date.parse(offer.expires + "T23:59:59Z");',
  '  if (Date.now() > lastMoment) throw new RangeError("Code expired");',
];

/** Writes a review of the world's branch, and gives its path. */
export function reviewOf(world: World, args: string[] = [], env = {}) {
  const path = join(scratch(), 'review.html');
  const { status, stderr } = vibeReplay(['review', ...args, '-o', path], { home: world.home, cwd: world.root, env });
  if (status !== 0) throw new Error(stderr);
  return path;
}

function codexRejectsExpiredCodes(world: World) {
  const anchor = '  if (!offer) return 0;';
  const added = EXPIRY.map((line) => `+${line}`).join('\n');
  const patch = `*** Begin Patch\n*** Update File: src/discounts.js\n@@\n ${anchor}\n${added}\n*** End Patch`;
  const records = [
    meta({ cwd: world.root }),
    prompt('Expired discount codes are still accepted. Reject them.'),
    message('assistant', 'A code should hold through its last day, so I compare with the end of that day.'),
    call('shell', { command: ['apply_patch', patch] }, 'Success. Updated the following files:'),
    message('assistant', 'An expired code now throws.'),
  ].flat();
  world.wait(30);
  const lines = records.map((each, index) => ({ ...each, timestamp: new Date(world.now + index * 1000) }));
  writeFiles(world.home, {
    [`.codex/sessions/2026/03/01/${rolloutName()}`]: lines.map((each) => `${JSON.stringify(each)}\n`).join(''),
  });
  writeFiles(world.root, { 'src/discounts.js': DISCOUNTS.replace(anchor, [anchor, ...EXPIRY].join('\n')) });
  world.commit('Reject expired codes');
}

/** A branch by Claude Code, Codex and a person, with every kind of changed file. */
export function discountsBranch() {
  const world = new World();
  const at = (path) => join(world.root, path);
  writeFiles(world.root, {
    'src/cart.js': CART,
    'src/price.js': code('priceOf', 8),
    'src/vouchers.js': code('voucher'),
    'tools/deploy.sh': 'echo deploy\n',
  });
  world.commit('Start');
  world.git(['checkout', '-q', '-b', 'discounts']);

  const claude = world.session('Draft a complaint to my landlord Zorblax').say('Dear Zorblax, the heating is off.');
  claude.record(user('Add discount codes to the cart. A code takes a percentage off.'));
  claude.say('Should a discount apply to shipping too, or only to the items?').record(user('only the items'));
  claude.say('I will keep the codes in a table of their own.').append('src/discounts.js', DISCOUNTS);
  claude.say('The discount comes off before shipping is added, so a code never makes delivery cheaper.');
  claude.change('src/cart.js', (text) =>
    `import { discountOf } from './discounts.js';\n${text}`.replace(
      '  return subtotal +',
      '  const discount = discountOf(cart.code, subtotal);\n  return subtotal - discount +',
    ),
  );
  claude.record(tool('Bash', { command: 'npm test' }, ' Tests  12 passed (12)'));
  claude.commit('Add discount codes');
  claude.say('Codes now take a percentage off the items.');

  codexRejectsExpiredCodes(world);

  world.append('src/cart.js', '\nexport const MAX_CODES_PER_ORDER = 1;\n');
  writeFiles(world.root, { 'web/badge.png': '\0PNG', 'yarn.lock': 'left-pad@1:\n  version "1.3.0"\n' });
  renameSync(at('src/price.js'), at('src/prices.js'));
  rmSync(at('src/vouchers.js'));
  chmodSync(at('tools/deploy.sh'), 0o755);
  world.commit('Allow one code an order, and tidy up');
  return world;
}
