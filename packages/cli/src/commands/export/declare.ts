import { Option } from 'commander';
import { DECRYPT, type Declaration, SESSION, SHARE_MORE } from '../options.ts';

export function declareExport(program: Declaration): void {
  const formats = ['html', 'site', 'json', 'markdown', 'summary', 'brief', 'svg', 'claude-jsonl', 'otlp'];
  const to = new Option('--to <ASSISTANT>', 'for --install: the assistant to continue in (default: claude-code)');
  // The assistants are loaded only for this command, so that the others start without them.
  program.hook('preSubcommand', async (_, command) => {
    if (command.name() !== 'export') return;
    const { TARGETS } = await import('@vibe-replay/discovery');
    to.description = `for --install: ${TARGETS.map(({ id }) => id).join(', ')} (default: ${TARGETS[0]?.id})`;
  });
  program
    .command('export')
    .summary('write a replay, a site, text, traces or a session to resume')
    .description('write sessions as a replay, a site, text, or a session for an assistant to resume')
    .argument('[SESSION...]', SESSION)
    .sessionOptions()
    .locking()
    .choice('-f, --format <FORMAT>', 'what to write (default: by the extension of -o, else html)', formats)
    .option(
      '-o, --output <PATH>',
      "a file, a site's folder, or - for standard output (default: replay.html; standard output for text)",
    )
    .option('--install', 'copy it to where an assistant looks, and print how to resume it')
    .addOption(to)
    .option('--cwd <DIR>', 'for --install and claude-jsonl: continue in this checkout')
    .option('-y, --yes', 'for --install: do not ask about a session from a file')
    .option('--content', 'for otlp: include prompts, replies, arguments and results, masked')
    .option('--share-more', `for site: ${SHARE_MORE}`)
    .optionUnless('encrypt', '--decrypt', `for html and site: ${DECRYPT}`)
    .addOption(new Option('--no-open', 'accepted for scripts: export never opens a browser').hideHelp())
    .examples([
      ['export latest --format json', 'the whole session as JSON, on standard output'],
      ['export replay.html --format json', "the same from a teammate's replay"],
      ['export d3e0 f1c7 -o both.html', 'two sessions in one replay'],
      ['export d3e0 --turns 2-3 --omit thinking', 'only part of one'],
      ['export ann.html bo.html -o all.html', 'merge the comments in two copies'],
      ['export d3e0 --format summary', 'a pull request description'],
      ['export latest --format brief', 'where it stands, to paste into any assistant'],
      ['export latest --install --to codex', 'continue your last session in Codex'],
      ['export replay.html --install --cwd .', "continue a teammate's session in Claude Code"],
      ['export --format site --since 7d -o site', 'a folder of replays with an index'],
      ['export --format otlp --since 1d', 'OpenTelemetry traces, without any text'],
    ])
    .action(async (sessions, options) => (await import('./export.ts')).exportSessions(sessions, options));
}
