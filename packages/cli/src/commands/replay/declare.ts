import { DECRYPT, type Declaration, SESSION } from '../options.ts';

/** What runs when no command is named. */
export function declareReplay(program: Declaration): void {
  program
    .argument('[SESSION]', SESSION)
    .sessionOptions()
    .locking()
    .option('-o, --output <FILE>', 'where to write the replay (default: replay.html)')
    .option('--step <N>', 'open the replay at this step')
    .optionUnless('encrypt', '--decrypt', DECRYPT)
    .option('--no-open', 'do not open the replay in a browser')
    .examples([
      ['', 'pick a session, and open its replay'],
      ['latest -o review.html', 'the newest one, under this name'],
      ['d3e0 -t "Discount codes"', 'by the start of its id, retitled'],
      ['path/to/session.jsonl', 'a session file from anywhere'],
      ['--demo', 'the bundled session'],
    ])
    .action(async (session, options) =>
      options.dashboard
        ? (await import('../serve/serve.ts')).serve(options)
        : (await import('./replay.ts')).replay(session, options),
    );
}
