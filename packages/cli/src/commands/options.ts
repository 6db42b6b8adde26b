import type { Filters } from '@vibe-replay/discovery';
import type { Host } from '@vibe-replay/platform';
import { Command, InvalidArgumentError, Option } from 'commander';

export interface FilterOptions {
  source?: string;
  provider?: string;
  project?: string;
  since?: string;
  until?: string;
  limit?: number;
}

export interface HistoryOptions extends FilterOptions {
  file?: string;
  topic?: string;
  json?: boolean;
}

export interface SessionOptions extends FilterOptions {
  session?: string;
  /** A range of commits, whose sessions are meant. */
  commits?: string;
  title?: string;
  demo?: boolean;
  /** False for `--no-redact`; otherwise the texts of `--redact`. */
  redact?: string[] | false;
  steps?: string;
  turns?: string;
  omit?: string[];
  encrypt?: boolean;
  withFiles?: boolean;
  output?: string;
}

/** The flags of the commands that can replace an earlier copy. */
export type UpdateOptions = SessionOptions & { shareMore?: boolean; decrypt?: boolean };

export const SHARE_MORE = 'replace a replay even if that shows what it left out or masked';
export const DECRYPT = 'share without a passphrase what is encrypted, there or in the input';

export function toLimit(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const addLiteral = (text: string, earlier: string[] | false = []): string[] => {
  if (!earlier) throw new InvalidArgumentError('It cannot be used with --no-redact.');
  if (!text.trim()) throw new InvalidArgumentError('Give the text to mask.');
  return [...earlier, text];
};

const addNames = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map((name) => name.trim()),
];

/** A command, with a method for each thing that several commands declare alike. */
export class Declaration extends Command {
  override createCommand(name?: string): Declaration {
    return new Declaration(name);
  }

  choice(flags: string, description: string, choices: string[], byDefault?: string): this {
    return this.addOption(new Option(flags, description).choices(choices).default(byDefault));
  }

  /** An option that cannot be given together with `rival`. */
  optionUnless(rival: string | string[], flags: string, description: string): this {
    return this.addOption(new Option(flags, description).conflicts(rival));
  }

  filters(limit = 'only the newest N'): this {
    return this.optionsGroup('Filters:')
      .option('--source <NAME>', "only this assistant's sessions, such as claude-code or cursor")
      .optionUnless('source', '-p, --provider <NAME>', 'the same as --source')
      .option('--project <PATH>', 'only this repository, this folder, or paths with this text')
      .option('--since <TIME>', 'only sessions active since: a date, 7d, yesterday, "last week"')
      .option('--until <TIME>', 'only sessions last active by then')
      .option('--limit <N>', limit, toLimit)
      .optionsGroup('Options:');
  }

  historyFilters(limit?: string): this {
    return this.filters(limit)
      .optionsGroup('Filters:')
      .option('--file <PATH>', 'only sessions that edited or read this file: a name, a path or a pattern with *')
      .option('--topic <NAME>', 'only sessions on this topic, such as testing or database')
      .optionsGroup('Options:');
  }

  inRepository(): this {
    return this.option('--repo <DIR>', 'the repository (default: the one you are in)');
  }

  masking(): this {
    return this.option(
      '--omit <KINDS>',
      'leave out any of thinking, tool-output, images, file-contents',
      addNames,
    ).option('--redact <TEXT>', 'mask this text too; can be repeated', addLiteral);
  }

  locking(): this {
    return this.option('--no-redact', 'keep secrets, e-mail addresses, home folder and login name').option(
      '--encrypt',
      'lock a replay with a passphrase, asked for or taken from VIBE_REPLAY_PASSPHRASE',
    );
  }

  sessionOptions(): this {
    return this.option('-s, --session <SESSION>', 'the same as giving SESSION; beside a file, one session in it')
      .option('-t, --title <TEXT>', 'the title to show')
      .option('--demo', 'use the bundled session')
      .optionUnless(['demo', 'session'], '--commits <RANGE>', 'only the tasks behind these commits, such as main..HEAD')
      .option('--with-files', 'include the whole of each edited file, for time travel')
      .option('--steps <RANGES>', 'only these steps, such as 5-20,31')
      .optionUnless('steps', '--turns <RANGES>', 'only these turns: a prompt and what follows it')
      .masking()
      .filters();
  }

  /** Each purpose stands beside its command, or above it where the terminal is too narrow for that. */
  examples(rows: [command: string, purpose: string][]): this {
    return this.addHelpText('after', () => {
      const width = Math.max(...rows.map(([command]) => command.length));
      const beside = rows.map(([command, purpose]) => `  vibe-replay ${command.padEnd(width)}  ${purpose}`);
      const above = rows.map(([command, purpose]) => `  # ${purpose}\n  vibe-replay ${command}`.trimEnd());
      const fits = beside.every((line) => line.length <= (process.stdout.columns || 80));
      return `\nExamples:\n${(fits ? beside : above).join('\n')}`;
    });
  }
}

/** The options that were typed for a command itself. */
export const typedOptions = (command: Command): Option[] =>
  command.options.filter((option) => command.getOptionValueSource(option.attributeName()) === 'cli');

export const toFilters = async (options: FilterOptions, host: Host): Promise<Filters> =>
  (await import('@vibe-replay/discovery')).parseFilters(
    { ...options, source: options.source ?? options.provider },
    host,
  );

export const SESSION =
  'an id or the start of one, "latest", or the path of a session file, database, JSON export or replay';
