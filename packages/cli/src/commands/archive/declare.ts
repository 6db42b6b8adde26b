import { type Declaration, typedOptions } from '../options.ts';

export function declareArchive(program: Declaration): void {
  const archive = program
    .command('archive')
    .summary('keep exact copies of sessions that their assistant would delete')
    .description('keep exact, unredacted copies of sessions, which outlive their assistant’s own')
    .argument('[SESSION...]', 'ids or their starts, "latest", or session files (default: all that pass the filters)')
    .filters()
    .option('--to <DIR>', 'write to this archive instead of your own')
    .option('--verify', 'also check every archived file against its hash, and mend it from its original')
    .option('--copies', 'only list the archived copies, by the names that other commands take')
    .option('--new', 'start afresh in a configured folder whose archive is gone')
    .option('--json', 'print {folder, counts, sessions, otherCopies, verified}')
    .helpCommand(false)
    .hook('preSubcommand', (command) => {
      const [early] = typedOptions(command);
      if (early) command.error(`error: ${early.long} cannot come before "restore"`);
    })
    .examples([
      ['archive', 'everything that is new or has changed'],
      ['archive --project . --since 7d', "this project's last week"],
      ['archive --copies d3e0', 'every copy of one session'],
      ['archive restore d3e0', 'put a deleted session back for Claude Code to resume'],
    ])
    .action(async (sessions, options) => (await import('./archive.ts')).archive(sessions, options));

  archive
    .command('restore')
    .description('put an archived Claude Code session back, and print how to resume it')
    .argument('<SESSION>', 'an id or the start of one, "latest", or a name from "archive --copies"')
    .option('--cwd <DIR>', 'continue in this checkout')
    .option('--from <DIR>', 'take it from this archive instead of your own')
    .option('--json', 'print {id, path, cwd, written, differing, command}')
    .action(async (session, options) => (await import('./restore.ts')).restore(session, options));
}
