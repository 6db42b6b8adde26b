import type { Declaration } from '../options.ts';

/** The commands that look across sessions. */
export function declareHistory(program: Declaration): void {
  const groups = ['day', 'week', 'month', 'project', 'model', 'source', 'branch', 'tool', 'host', 'session'];
  program
    .command('list')
    .description('list sessions, newest first')
    .argument('[FILE]', 'only those in this folder, database or replay')
    .historyFilters()
    .option('--quality', "add each session's topics and quality score, with the reasons")
    .option('--json', 'print an array of {id, source, title, project, updatedAt}')
    .examples([
      ['list --project . --since 7d', "this project's sessions of the last week"],
      ['list --file cart.js --quality', 'who worked on this file, and how it went'],
      ['list --json --limit 1', 'the newest session, for a script'],
    ])
    .action(async (file, options) => (await import('./list.ts')).list(file, options));

  program
    .command('search')
    .description('search every session')
    .argument('<QUERY...>', 'a question or some words; a "quoted phrase" must occur')
    .historyFilters('the best N hits (default: 20)')
    .option('--json', 'print an array of {sessionId, step, excerpt, asked, concluded}')
    // A query can look like a flag.
    .allowUnknownOption()
    .examples([
      ['search why did we drop the cache', 'the turns that best answer it'],
      [`search '"connection refused"' --since 7d`, 'a phrase, in the last week'],
    ])
    .action(async (words, options) => (await import('./search.ts')).searchHistory(words, options));

  program
    .command('stats')
    .description('show usage, cost and activity')
    .historyFilters()
    .choice('--by <GROUP>', 'what to group by', groups, 'day')
    .option('--json', 'print {totals, groups}')
    .optionUnless('json', '--csv', 'print a row for each group')
    .examples([
      ['stats --since "this month"', 'day by day'],
      ['stats --by session --since 7d', 'the costliest sessions first'],
      ['stats --by project --csv', 'for a spreadsheet'],
    ])
    .action(async (options) => (await import('./stats.ts')).stats(options));

  program
    .command('lessons')
    .description('show what keeps going wrong in this repository')
    .historyFilters('the first N lessons')
    .choice('--format <FORMAT>', 'markdown is masked, to paste into AGENTS.md', ['table', 'json', 'markdown'], 'table')
    .optionUnless('format', '--json', 'print an array of {kind, text, fix, sessions, examples}')
    .examples([
      ['lessons --since 30d', 'recurring failures and corrections'],
      ['lessons --format markdown', 'lines for AGENTS.md or CLAUDE.md'],
    ])
    .action(async (options) => (await import('./lessons.ts')).lessons(options));
}
