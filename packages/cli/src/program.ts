import { Command, Option } from 'commander';
import { version } from '../../../package.json';
import { declareArchive } from './commands/archive/declare.ts';
import { examples, SESSION } from './commands/examples.ts';
import { declareHistory } from './commands/history/declare.ts';
import { declareHooks } from './commands/hooks/declare.ts';
import { declareLinks } from './commands/link/declare.ts';
import { declareMcpInstall } from './commands/mcp/declare.ts';
import { addFilters, addSessionOptions, addSharingOptions } from './commands/options.ts';
import { declareOverview } from './commands/overview.ts';
import { declareRoots } from './commands/roots.ts';
import { declareServe } from './commands/serve/declare.ts';
import { declareMcp } from './declare/mcp.ts';

const SHARE_MORE = 'replace a replay even if that shows what it left out or masked';
const DECRYPT = 'share without a passphrase what is encrypted, there or in the input';

export const program = new Command('vibe-replay')
  .description('Replay, search and continue your AI coding sessions.')
  .usage('[options] [SESSION]\n       vibe-replay COMMAND [options]')
  .version(version, '-v, --version', 'print the version')
  .helpOption('-h, --help', 'show this help')
  .helpCommand('help [COMMAND]', 'show the help of a command')
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see the options.')
  .exitOverride()
  .hook('preSubcommand', (main, command) => {
    const early = main.options.find((option) => main.getOptionValueSource(option.attributeName()) === 'cli');
    if (early) main.error(`error: put ${early.long} after the command "${command.name()}"`);
  });

addSharingOptions(program.argument('[SESSION]', SESSION))
  .option('-o, --output <FILE>', 'where to write the replay (default: replay.html)')
  .option('--step <N>', 'open the replay at this step')
  .addOption(new Option('--decrypt', DECRYPT).conflicts('encrypt'))
  .option('--no-open', 'do not open the replay in a browser')
  .addHelpText(
    'after',
    examples([
      ['', 'pick a session, and open its replay'],
      ['latest -o review.html', 'the newest one, under this name'],
      ['d3e0 -t "Discount codes"', 'by the start of its id, retitled'],
      ['path/to/session.jsonl', 'a session file from anywhere'],
      ['--demo', 'the bundled session'],
    ]),
  )
  .action(async (session, options) =>
    options.dashboard
      ? (await import('./commands/serve/serve.ts')).serve(options)
      : (await import('./commands/replay/replay.ts')).replay(session, options),
  );

declareHistory(program);
declareLinks(program);
declareServe(program);

addSharingOptions(
  program
    .command('export')
    .summary('write a replay, a site, text, traces or a session to resume')
    .description('write sessions as a replay, a site, text, or a session for Claude Code to resume')
    .argument('[SESSION...]', SESSION),
)
  .addOption(
    new Option('-f, --format <FORMAT>', 'what to write (default: by the extension of -o, else html)').choices([
      'html',
      'site',
      'json',
      'markdown',
      'summary',
      'svg',
      'claude-jsonl',
      'otlp',
    ]),
  )
  .option(
    '-o, --output <PATH>',
    "a file, a site's folder, or - for standard output (default: replay.html; standard output for text)",
  )
  .option('--install', 'for claude-jsonl: put it where Claude Code looks, and print how to resume it')
  .option('--cwd <DIR>', 'for claude-jsonl: continue in this checkout')
  .option('-y, --yes', 'for --install: do not ask about a session from a file')
  .option('--content', 'for otlp: include prompts, replies, arguments and results, masked')
  .option('--share-more', `for site: ${SHARE_MORE}`)
  .addOption(new Option('--decrypt', `for html and site: ${DECRYPT}`).conflicts('encrypt'))
  .addOption(new Option('--no-open', 'accepted for scripts: export never opens a browser').hideHelp())
  .addHelpText(
    'after',
    examples([
      ['export latest --format json', 'the whole session as JSON, on standard output'],
      ['export replay.html --format json', "the same from a teammate's replay"],
      ['export d3e0 f1c7 -o both.html', 'two sessions in one replay'],
      ['export d3e0 --turns 2-3 --omit thinking', 'only part of one'],
      ['export ann.html bo.html -o all.html', 'merge the comments in two copies'],
      ['export d3e0 --format summary', 'a pull request description'],
      ['export replay.html --install --cwd .', "continue a teammate's session in Claude Code"],
      ['export --format site --since 7d -o site', 'a folder of replays with an index'],
      ['export --format otlp --since 1d', 'OpenTelemetry traces, without any text'],
    ]),
  )
  .action(async (sessions, options) => (await import('./commands/export/export.ts')).exportSessions(sessions, options));

addFilters(
  program
    .command('migrate')
    .summary('copy chats and plans from Cursor into Claude Code')
    .description("copy Cursor's chats and plans into Claude Code, unmasked, ready to resume"),
)
  .option('--dry-run', 'show what would be done, and change nothing')
  .option('-y, --yes', 'go ahead without asking')
  .option('--chats-only', 'leave the plans')
  .addOption(new Option('--plans-only', 'leave the chats').conflicts('chatsOnly'))
  .option('--undo', 'remove what migrate wrote, except what has been continued or edited')
  .addHelpText(
    'after',
    examples([
      ['migrate --dry-run', 'see what there is'],
      ['migrate --project . --chats-only', "this project's chats"],
      ['migrate --undo', 'take it back'],
    ]),
  )
  .action(async (options) => (await import('./commands/migrate/migrate.ts')).migrate(options));

addSessionOptions(
  program
    .command('scan')
    .summary('show what would be masked, and what would be shared')
    .description('show what would be masked in a session, and what else would be shared')
    .argument('[SESSION...]', SESSION),
)
  .option('--json', 'print the report as JSON')
  .option('--fail', 'exit with 1 if a secret, or anything that looks like one, is found')
  .addHelpText(
    'after',
    examples([
      ['scan latest --turns 2-3', 'check what you are about to share'],
      ['scan replay.html --fail', 'check a finished replay, in CI'],
    ]),
  )
  .action(async (sessions, options) => (await import('./commands/scan/scan.ts')).scan(sessions, options));

addSharingOptions(
  program
    .command('publish')
    .summary('add replays to a git branch, for GitHub or GitLab Pages')
    .description('add replays and their index to a git branch, for GitHub or GitLab Pages')
    .argument('[SESSION...]', SESSION),
)
  .option('--remote <NAME>', 'the remote to push to', 'origin')
  .option('--branch <NAME>', 'the branch to add to', 'gh-pages')
  .option('--dir <FOLDER>', 'the folder in that branch (default: replays; public/replays on GitLab)')
  .option('--share-more', SHARE_MORE)
  .addOption(new Option('--decrypt', DECRYPT).conflicts('encrypt'))
  .option('-y, --yes', 'push without asking')
  .option('--dry-run', 'show the scan and the destination, and push nothing')
  .addHelpText(
    'after',
    examples([
      ['publish latest --dry-run', 'see what would go where'],
      ['publish d3e0 --encrypt', 'publish behind a passphrase'],
    ]),
  )
  .action(async (sessions, options) => (await import('./commands/publish/publish.ts')).publish(sessions, options));

addFilters(
  program
    .command('restore')
    .description('print a file as it stood in a session, exactly and unmasked')
    .argument('<SESSION>', SESSION)
    .argument('<FILE>', 'its path, or enough of the end of it')
    .option('--step <N>', 'after this step, or 0 for before the session (default: the last edit)')
    .option('-o, --output <PATH>', 'write it here instead')
    .option('--force', 'replace a file that has other content, without asking')
    .option('-s, --session <ID>', 'one session of a file that holds several'),
)
  .addHelpText(
    'after',
    examples([
      ['restore latest src/cart.js', 'as the session left it'],
      ['restore d3e0 cart.js --step 20 -o cart.js', 'as it was after step 20, back on disk'],
    ]),
  )
  .action(async (session, file, options) =>
    (await import('./commands/restore/restore.ts')).restore(session, file, options),
  );

declareArchive(program);
declareHooks(program);
declareMcpInstall(declareMcp(program));

program
  .command('doctor')
  .description('show every place searched, what was found, and what was skipped')
  .option('--json', 'print the report as JSON')
  .action(async (options) => (await import('./commands/doctor/doctor.ts')).doctor(options));

declareRoots(program);
declareOverview(program);
