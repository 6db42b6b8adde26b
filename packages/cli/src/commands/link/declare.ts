import { InvalidArgumentError } from 'commander';
import { type Declaration, toLimit } from '../options.ts';

const commands = () => import('./link.ts');
const standIns = () => import('./cursor-chat-history-mcp.ts');

function toConfidence(text: string): number {
  if (!text.trim() || !(Number(text) >= 0 && Number(text) <= 1))
    throw new InvalidArgumentError('Give a number from 0 to 1.');
  return Number(text);
}

const addLinkOptions = (command: Declaration): Declaration =>
  command
    .inRepository()
    .option('--files <A,B>', 'the files that it concerns')
    .option('--confidence <N>', 'from 0 to 1 (default: 1)', toConfidence)
    .option('--json', 'print the link');

const LINKS_JSON = 'print an array of {sessionId, step, commit, confidence, reason}';

/** The commands that tie code to conversations. */
export function declareLinks(program: Declaration): void {
  program
    .command('why')
    .description('show the conversation behind a commit, a branch, a file or a line')
    .inRepository()
    .argument('<TARGET>', 'COMMIT, A..B, FILE, FILE:LINE or FILE:FIRST-LAST')
    .filters('only the first N links')
    .option('--open', "write the first link's replay, and open it at its step")
    .option('-o, --output <FILE>', 'where --open writes it (default: replay.html)')
    .option('--json', LINKS_JSON)
    .examples([
      ['why src/cart.js:42', 'the prompt and reasoning behind one line'],
      ['why HEAD~2 --open', 'a commit, in its replay'],
      ['why main..HEAD', 'a whole branch'],
    ])
    .action(async (target, options) => (await import('./why.ts')).explain(target, options));

  const link = program.command('link').description('add, remove and list manual links between sessions and commits');
  addLinkOptions(link.command('add <SESSION> <COMMIT>').description('state that a session is behind a commit')).action(
    async (session, commit, options) => (await commands()).add(session, commit, options),
  );
  link
    .command('remove <SESSION> <COMMIT>')
    .description('remove a manual link')
    .inRepository()
    .action(async (session, commit, options) => (await commands()).remove(session, commit, options));
  link
    .command('list')
    .description('list the manual links')
    .option('--json', 'print them as an array')
    .action(async (options) => (await commands()).list(options));
  declareStandIns(link);
}

/** The subcommands for those who come from cursor-chat-history-mcp. */
function declareStandIns(link: Declaration): void {
  link
    .command('import [FILE]')
    .description("take the manual links of cursor-chat-history-mcp's links.sqlite")
    .action(async (file) => (await standIns()).importLinks(file));
  addLinkOptions(link.command('manual').description('add, as cursor-chat-history-mcp words it'))
    .requiredOption('--conversation <ID>', 'the session')
    .requiredOption('--commit <HASH>', 'the commit')
    .action(async (options) => (await commands()).add(options.conversation, options.commit, options));
  link
    .command('get-commit-links')
    .description('the sessions behind a commit, as "why" shows them')
    .inRepository()
    .requiredOption('--hash <HASH>', 'the commit')
    .option('--json', LINKS_JSON)
    .action(async (options) => (await standIns()).ofCommit(options));
  link
    .command('list-conversation-links')
    .description("a repository's linked commits, computed and manual")
    .option('--conversation <ID>', "only this session's")
    .option('--workspace <DIR>', "the repository (default: the session's, or the one you are in)")
    .option('--file <PATH>', 'only commits of this file')
    .option('--limit <N>', 'the newest N', toLimit, 10)
    .option('--json', LINKS_JSON)
    .action(async (options) => (await standIns()).ofConversations(options));
}
