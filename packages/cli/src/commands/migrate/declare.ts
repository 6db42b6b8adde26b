import type { Declaration } from '../options.ts';

export function declareMigrate(program: Declaration): void {
  program
    .command('migrate')
    .summary('copy chats and plans from Cursor into Claude Code')
    .description("copy Cursor's chats and plans into Claude Code, unmasked, ready to resume")
    .filters()
    .option('--dry-run', 'show what would be done, and change nothing')
    .option('-y, --yes', 'go ahead without asking')
    .option('--chats-only', 'leave the plans')
    .optionUnless('chatsOnly', '--plans-only', 'leave the chats')
    .option('--undo', 'remove what migrate wrote, except what has been continued or edited')
    .examples([
      ['migrate --dry-run', 'see what there is'],
      ['migrate --project . --chats-only', "this project's chats"],
      ['migrate --undo', 'take it back'],
    ])
    .action(async (options) => (await import('./migrate.ts')).migrate(options));
}
