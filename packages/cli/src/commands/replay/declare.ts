import { type Command, Option } from 'commander';
import { addSharingOptions, DECRYPT, examples, SESSION } from '../options.ts';

/** What runs when no command is named. */
export function declareReplay(program: Command): void {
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
        ? (await import('../serve/serve.ts')).serve(options)
        : (await import('./replay.ts')).replay(session, options),
    );
}
