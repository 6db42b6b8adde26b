import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeScratch, tool, writeFiles } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { code, World } from './testing.ts';

afterAll(removeScratch);

/** Builds a history, and gives the sessions that are truly behind each commit, by its subject. */
function history(world) {
  const truth = new Map();
  const by = (subject, ...sessions) =>
    truth.set(
      subject,
      sessions.map(({ id }) => id),
    ) && subject;
  const { root, home } = world;

  const first = world
    .session('Start the shop')
    .append('src/cart.js', code('cart'))
    .append('package.json', '{\n  "left-pad": "^1.0.0"\n}\n');
  first.commit(by('Start the shop', first));
  for (const name of ['tax', 'stock', 'search']) {
    const own = world.session(`Add ${name}`).append(`src/${name}.js`, code(name));
    own.commit(by(`Add ${name}`, own), ...(name === 'stock' ? ['-q'] : []));
    const helper = world.session(`Extend ${name}`).append(`src/${name}.js`, code(`${name}Extra`));
    world.commit(by(`wip ${name}`, helper));
    // A person and a bot, minutes later, in the same files.
    world.append(`src/${name}.js`, code(`${name}ByHand`));
    world.commit(by(`Tune ${name}`));
    world.append('package-lock.json', `"node_modules/${name}-library": "2.0.0"\n`);
    writeFiles(root, { 'package.json': world.read('package.json').replace(/\d"/, `${name.length}"`) });
    world.commit(by(`Bump ${name}`), { author: 'dependabot[bot]' });
    helper.run('log', '--oneline', '-3').run('show', '--stat');
  }

  const [one, two] = ['coupon', 'refund'].map((name) => world.session(`Add ${name}`).append('src/cart.js', code(name)));
  world.commit(by('Two sessions in one file', one, two));

  const small = world
    .session('Fix the lookup')
    .change('src/tax.js', (text) => text.replace("'tax', 0", "'tax', rate.index"));
  world.append('src/report.js', code('report', 25));
  world.commit(by('One line among a person’s many', small));

  const deleter = world.session('Drop it').change('src/search.js', (text) => text.replace(code('searchExtra'), ''));
  world.commit(by('Only deletes', deleter));
  world.append('src/search.js', code('searchExtra'));
  world.commit(by('A person puts old lines back'));

  const formatted = world.session('Add gifts').append('src/gift.js', code('gift'));
  writeFiles(root, {
    'src/gift.js': world.read('src/gift.js').replaceAll("'", '"').replaceAll(';', '').replaceAll('  ', '\t'),
  });
  world.commit(by('After a formatter', formatted));
  writeFiles(root, { 'src/stock.js': world.read('src/stock.js').replaceAll('  ', '    ') });
  world.commit(by('Only indents'));

  world
    .session('Look')
    .record(tool('Read', { file_path: join(root, 'src/gift.js') }, '1\tx'))
    .append('src/gift.js', code('wrap'), { fails: true });
  world.append('src/gift.js', code('wrap'));
  world.commit(by('A person does what a failed edit tried'));

  const other = join(home, 'blog');
  world.git(['init', '-q', other]);
  world.session('Add a feed', other).append('src/feed.js', code('feed')).commit('Same lines in another project');
  world.session('Add a feed', join(home, 'gone')).append('src/feed.js', code('feed'));
  rmSync(join(home, 'gone'), { recursive: true });
  world.append('src/feed.js', code('feed'));
  world.commit(by('Same lines in another project'));

  world.append('src/late.js', code('late'));
  world.commit(by('Before a session rewrote it'));
  world
    .session('Redo')
    .change('src/late.js', () => '')
    .append('src/late.js', code('late'));

  world.git(['mv', 'src/gift.js', 'src/présent file.js']);
  world.commit(by('Only renames'));
  const renamer = world.session('Add mail').append('src/mail.js', code('mail'));
  world.git(['add', '-A']);
  renamer.run('mv', 'src/mail.js', 'src/email.js');
  world.commit(by('Renamed before its first commit', renamer));

  const amended = world.session('Add audit').append('src/audit.js', code('audit'));
  amended.commit('Add adit');
  const amender = world.session('Log more').append('src/audit.js', code('auditMore'));
  world.commit(by('Amended and reworded', amended, amender), { flags: ['--amend'] });

  world.git(['switch', '-qc', 'rebased']);
  const rebased = world.session('Add invoices').append('src/invoice.js', code('invoice'));
  rebased.commit(by('Rebased', rebased));
  world.append('src/generated.js', code('generated'));
  rebased.commit(by('Rebased, and written by a shell command', rebased));
  world.git(['switch', '-qc', 'squashed', 'main']);
  const parts = ['label', 'parcel'].map((name) => world.session(`Add ${name}`).append(`src/${name}.js`, code(name)));
  parts[1].commit('Shipping');
  world.git(['switch', '-q', 'main']);
  world.git(['merge', '--squash', 'squashed']);
  world.commit(by('Squashed (#12)', ...parts));
  world.git(['branch', '-D', 'squashed']);
  world.wait(600);
  world.git(['rebase', 'main', 'rebased']);
  world.git(['switch', '-q', 'main']);
  world.git(['merge', '--no-ff', '-m', by('Merged', rebased), 'rebased']);

  const tree = join(home, 'elsewhere');
  world.git(['worktree', 'add', '-b', 'fix-vat', tree]);
  const inTree = world.session('Fix VAT', tree, { gitBranch: 'fix-vat' }).append('src/vat.js', code('vat'));
  world.commit(by('In a worktree that is gone', inTree), { cwd: tree });
  world.git(['worktree', 'remove', tree]);
  world.git(['merge', 'fix-vat']);

  // What was rewritten is gone for good.
  world.git(['reflog', 'expire', '--expire=now', '--all']);
  world.git(['gc', '-q', '--prune=now']);
  return truth;
}

test('links in a mixed history have a precision of at least 0.98 and a recall of at least 0.9', async () => {
  const world = new World();
  const truth = history(world);
  const commits = world.git(['log', '--format=%H %s']).trim().split('\n');
  const [found, expected] = [[], []];
  for (const line of commits) {
    const [hash, subject] = [line.slice(0, 40), line.slice(41)];
    // Guesses count too.
    found.push(...(await world.why(hash.slice(0, 8))).map(({ sessionId }) => `${subject}: ${sessionId}`));
    expected.push(...truth.get(subject).map((id) => `${subject}: ${id}`));
  }
  const [wrong, missed] = [
    found.filter((link) => !expected.includes(link)),
    expected.filter((link) => !found.includes(link)),
  ];
  const [precision, recall] = [1 - wrong.length / found.length, 1 - missed.length / expected.length];
  console.log(
    `${commits.length} commits, ${expected.length} true links: precision ${precision.toFixed(2)}, recall ${recall.toFixed(2)}`,
  );
  expect(commits.length).toBeGreaterThanOrEqual(30);
  expect(precision, wrong.join('\n')).toBeGreaterThanOrEqual(0.98);
  expect(recall, missed.join('\n')).toBeGreaterThanOrEqual(0.9);
});
