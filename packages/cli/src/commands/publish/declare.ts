import { DECRYPT, type Declaration, SESSION, SHARE_MORE } from '../options.ts';

export function declarePublish(program: Declaration): void {
  program
    .command('publish')
    .summary('add replays to a git branch, for GitHub or GitLab Pages')
    .description('add replays and their index to a git branch, for GitHub or GitLab Pages')
    .argument('[SESSION...]', SESSION)
    .sessionOptions()
    .locking()
    .option('--remote <NAME>', 'the remote to push to', 'origin')
    .option('--branch <NAME>', 'the branch to add to', 'gh-pages')
    .option('--dir <FOLDER>', 'the folder in that branch (default: replays; public/replays on GitLab)')
    .option('--share-more', SHARE_MORE)
    .optionUnless('encrypt', '--decrypt', DECRYPT)
    .option('-y, --yes', 'push without asking')
    .option('--dry-run', 'show the scan and the destination, and push nothing')
    .examples([
      ['publish latest --dry-run', 'see what would go where'],
      ['publish d3e0 --encrypt', 'publish behind a passphrase'],
    ])
    .action(async (sessions, options) => (await import('./publish.ts')).publish(sessions, options));
}
