import { type Command, Option } from 'commander';
import { addFilters, examples } from '../options.ts';

export function declareMigrate(program: Command): void {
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
    .action(async (options) => (await import('./migrate.ts')).migrate(options));
}
