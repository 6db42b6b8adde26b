import { type Command, Option } from 'commander';
import { addSharingOptions, DECRYPT, examples, SESSION, SHARE_MORE } from '../options.ts';

export function declarePublish(program: Command): void {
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
    .action(async (sessions, options) => (await import('./publish.ts')).publish(sessions, options));
}
