import { type Declaration, SESSION } from '../options.ts';

export function declareScan(program: Declaration): void {
  program
    .command('scan')
    .summary('show what would be masked, and what would be shared')
    .description('show what would be masked in a session, and what else would be shared')
    .argument('[SESSION...]', SESSION)
    .sessionOptions()
    .option('--json', 'print the report as JSON')
    .option('--fail', 'exit with 1 if a secret, or anything that looks like one, is found')
    .examples([
      ['scan latest --turns 2-3', 'check what you are about to share'],
      ['scan replay.html --fail', 'check a finished replay, in CI'],
    ])
    .action(async (sessions, options) => (await import('./scan.ts')).scan(sessions, options));
}
