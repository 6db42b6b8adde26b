import { type Command, Option } from 'commander';
import { addHistoryFilters, examples } from '../options.ts';

/** The commands that look across sessions. */
export function declareHistory(program: Command): void {
  addHistoryFilters(
    program
      .command('list')
      .description('list sessions, newest first')
      .argument('[FILE]', 'only those in this folder, database or replay'),
  )
    .option('--quality', "add each session's topics and quality score, with the reasons")
    .option('--json', 'print an array of {id, source, title, project, updatedAt}')
    .addHelpText(
      'after',
      examples([
        ['list --project . --since 7d', "this project's sessions of the last week"],
        ['list --file cart.js --quality', 'who worked on this file, and how it went'],
        ['list --json --limit 1', 'the newest session, for a script'],
      ]),
    )
    .action(async (file, options) => (await import('./list.ts')).list(file, options));

  addHistoryFilters(
    program
      .command('search')
      .description('search every session')
      .argument('<QUERY...>', 'a question or some words; a "quoted phrase" must occur'),
    'the best N hits (default: 20)',
  )
    .option('--json', 'print an array of {sessionId, step, excerpt, asked, concluded}')
    // A query can look like a flag.
    .allowUnknownOption()
    .addHelpText(
      'after',
      examples([
        ['search why did we drop the cache', 'the turns that best answer it'],
        [`search '"connection refused"' --since 7d`, 'a phrase, in the last week'],
      ]),
    )
    .action(async (words, options) => (await import('./search.ts')).searchHistory(words, options));

  addHistoryFilters(program.command('stats').description('show usage, cost and activity'))
    .addOption(
      new Option('--by <GROUP>', 'what to group by')
        .choices(['day', 'week', 'month', 'project', 'model', 'source', 'branch', 'tool', 'host', 'session'])
        .default('day'),
    )
    .option('--json', 'print {totals, groups}')
    .addOption(new Option('--csv', 'print a row for each group').conflicts('json'))
    .addHelpText(
      'after',
      examples([
        ['stats --since "this month"', 'day by day'],
        ['stats --by session --since 7d', 'the costliest sessions first'],
        ['stats --by project --csv', 'for a spreadsheet'],
      ]),
    )
    .action(async (options) => (await import('./stats.ts')).stats(options));

  addHistoryFilters(
    program.command('lessons').description('show what keeps going wrong in this repository'),
    'the first N lessons',
  )
    .addOption(
      new Option('--format <FORMAT>', 'markdown is masked, to paste into AGENTS.md')
        .choices(['table', 'json', 'markdown'])
        .default('table'),
    )
    .addOption(new Option('--json', 'print an array of {kind, text, fix, sessions, examples}').conflicts('format'))
    .addHelpText(
      'after',
      examples([
        ['lessons --since 30d', 'recurring failures and corrections'],
        ['lessons --format markdown', 'lines for AGENTS.md or CLAUDE.md'],
      ]),
    )
    .action(async (options) => (await import('./lessons.ts')).lessons(options));
}
