import type { Command } from 'commander';
import { addSessionOptions, examples, SESSION } from '../options.ts';

export function declareScan(program: Command): void {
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
    .action(async (sessions, options) => (await import('./scan.ts')).scan(sessions, options));
}
