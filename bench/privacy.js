// Measures masking: recall on made-up secrets, time on hostile text, and what it flags in the sessions of a home.
// Usage: node bench/privacy.js [HOME]
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';
import { measureLogins } from './logins.js';

const pathOf = (file) => fileURLToPath(new URL(`../${file}`, import.meta.url));
const load = async (file) => (await runnerImport(pathOf(`packages/${file}`))).module;
const { audit } = await load('privacy/src/index.ts');
const { redact } = await load('privacy/src/redact/redact.ts');
const { madeUpSecrets, random, tracesOf } = await load('privacy/src/testing.ts');
const { reply, sessionOf } = await load('model/src/testing.ts');

const holding = (text) => [sessionOf([reply(text)], { project: '/home/jdoe/shop' })];
const own = { literals: ['acme acme corp'], patterns: [], exceptions: ['public'] };
const DRAWS = 200;

const secrets = Array.from({ length: DRAWS }, (_, seed) => madeUpSecrets(seed)).flat();
const missed = secrets.filter((secret) => {
  const { text } = redact(holding(secret.text))[0].events[0];
  return tracesOf(secret).some((trace) => text.includes(trace));
});
console.log(`Recall: ${secrets.length - missed.length} of ${secrets.length}, in ${secrets.length / DRAWS} kinds`);
for (const kind of new Set(missed.map((secret) => secret.kind))) {
  const all = missed.filter((secret) => secret.kind === kind);
  console.log(`  ${kind}: ${all.length} missed, such as ${all[0].text.slice(0, 80)}`);
}
const bare = Array.from({ length: 1000 }, (_, seed) => random(32, seed));
console.log(
  `Bare 32-character values listed: ${audit(holding(bare.join(' ')), { rules: own })[0].sightings.length} of 1000`,
);

const repeated = (unit) => (size) => unit.repeat(size / unit.length);
const numbered = (line) => (size) => {
  let text = '';
  for (let n = 0; text.length < size; n++) text += line(n);
  return text;
};
const UNITS = [
  'a|a1B| |\n|\\|sk-|sk-a |eyJ|-eyJaaaaaaaaa.|.eyJ|SG.|ghp_|1//0|key-|dp.st.|12345678:AA|.atlasv1.',
  'password|password=|password="|token:|secret = |PASSWORD=a|://|://a:|:a|@a.|a@|%40',
  'password:a:|password,a\n|name: password\n|{"name":"password",|--token |mysql "|cookies: [|\\"|%41|YWFh|password is ',
  'curl |mysql |ab|-|--key|key=0123456789abcdef|密码|redis-cli |login a |Bearer |authorization:|Cookie: a=|?sig=',
  '/home/|/home/jdoe|/Users/a|/.claude/|HOME=/a|jdoe |\x1b[|\x1b[1|\x1b[1m|\x1b]|acme |acme \n|public|[masked:secret]',
].flatMap((row) => row.split('|'));
const HOSTILE = {
  ...Object.fromEntries(UNITS.map((unit) => [JSON.stringify(unit), repeated(unit)])),
  'key markers': repeated(`-----BEGIN ${'PRIVATE'} KEY-----`),
  'digits after a key marker': repeated(`-----BEGIN ${'PRIVATE'} KEY-----${'1'.repeat(19_000)}`),
  'many secrets': numbered((n) => `password=${random(20, n)}\n`),
  'many look-alikes': numbered((n) => `${random(32, n)} `),
  'many logins': numbered((n) => `/home/${random(8, n)}/.ssh `),
  'near misses': (size) => numbered((n) => `PASSWORD=${'z'.repeat(n + 6)}1\n`)(size / 2) + 'z'.repeat(size / 2),
  'one long near miss': (size) => `ghp_${'ghp_'.repeat(size / 8)}1 x${'ghp_'.repeat(size / 8)}`,
};

function time(text) {
  const start = performance.now();
  audit(holding(text), { rules: own });
  return performance.now() - start;
}
const best = (text) => Math.min(time(text), time(text));
const rows = Object.entries(HOSTILE).map(([input, make]) => {
  const [small, large] = [best(make(100_000)), best(make(400_000))];
  return { input, ms: Math.round(large), growth: Number((large / small).toFixed(1)) };
});
console.log(`Slowest of ${rows.length} hostile texts at 400 kB. Growth from 100 kB is 4 if linear, 16 if quadratic.`);
console.table(rows.toSorted((a, b) => b.ms - a.ms).slice(0, 10));
console.log('Steepest:', rows.filter(({ ms }) => ms > 20).sort((a, b) => b.growth - a.growth)[0]);

measureLogins(redact, holding);

const [home] = process.argv.slice(2);
if (home) {
  const options = { env: { HOME: home, USERPROFILE: home }, encoding: 'utf8', maxBuffer: 1 << 28 };
  const run = (...args) =>
    JSON.parse(spawnSync(process.execPath, [pathOf('dist/vibe-replay.cjs'), ...args, '--json'], options).stdout);
  const reports = run('scan', '--with-files', ...run('list').map(({ id }) => id));
  const flagged = reports.flatMap(({ redactions, lookAlikes }) => [...redactions, ...lookAlikes]);
  console.log(`Flagged in ${reports.length} sessions: ${flagged.length}`);
  for (const { rule, context } of flagged) console.log(`  ${rule}: ${context}`);
}
