import type { Filters } from '@vibe-replay/discovery';
import type { Host } from '@vibe-replay/platform';
import { type Command, InvalidArgumentError, Option } from 'commander';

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

/** Gives the options that `add` declares a heading of their own in the help. */
function inGroup(command: Command, heading: string, add: () => void): Command {
  command.optionsGroup(heading);
  add();
  return command.optionsGroup('Options:');
}

export const addFilters = (command: Command, limit = 'only the newest N'): Command =>
  inGroup(command, 'Filters:', () =>
    command
      .option('--source <NAME>', "only this assistant's sessions, such as claude-code or cursor")
      .addOption(new Option('-p, --provider <NAME>', 'the same as --source').conflicts('source'))
      .option('--project <PATH>', 'only this repository, this folder, or paths with this text')
      .option('--since <TIME>', 'only sessions active since: a date, 7d, yesterday, "last week"')
      .option('--until <TIME>', 'only sessions last active by then')
      .option('--limit <N>', limit, toLimit),
  );

export const addHistoryFilters = (command: Command, limit?: string): Command =>
  inGroup(addFilters(command, limit), 'Filters:', () =>
    command
      .option('--file <PATH>', 'only sessions that edited or read this file: a name, a path or a pattern with *')
      .option('--topic <NAME>', 'only sessions on this topic, such as testing or database'),
  );

export const addMasking = (command: Command): Command =>
  command
    .option('--omit <KINDS>', 'leave out any of thinking, tool-output, images, file-contents', addNames)
    .option('--redact <TEXT>', 'mask this text too; can be repeated', addLiteral);

export const addLocking = (command: Command): Command =>
  command
    .option('--no-redact', 'keep secrets, e-mail addresses, home folder and login name')
    .option('--encrypt', 'lock a replay with a passphrase, asked for or taken from VIBE_REPLAY_PASSPHRASE');

export const addSessionOptions = (command: Command): Command =>
  addFilters(
    addMasking(
      command
        .option('-s, --session <SESSION>', 'the same as giving SESSION; beside a file, one session in it')
        .option('-t, --title <TEXT>', 'the title to show')
        .option('--demo', 'use the bundled session')
        .addOption(
          new Option('--commits <RANGE>', 'only the tasks behind these commits, such as main..HEAD').conflicts([
            'demo',
            'session',
          ]),
        )
        .option('--with-files', 'include the whole of each edited file, for time travel')
        .option('--steps <RANGES>', 'only these steps, such as 5-20,31')
        .addOption(new Option('--turns <RANGES>', 'only these turns: a prompt and what follows it').conflicts('steps')),
    ),
  );

/** The options of a command that writes something to be shared. */
export const addSharingOptions = (command: Command): Command => addLocking(addSessionOptions(command));

export const toFilters = async (options: FilterOptions, host: Host): Promise<Filters> =>
  (await import('@vibe-replay/discovery')).parseFilters(
    { ...options, source: options.source ?? options.provider },
    host,
  );

export const SESSION =
  'an id or the start of one, "latest", or the path of a session file, database, JSON export or replay';

/** Each purpose stands beside its command, or above it where the terminal is too narrow for that. */
export const examples = (rows: [command: string, purpose: string][]) => (): string => {
  const width = Math.max(...rows.map(([command]) => command.length));
  const beside = rows.map(([command, purpose]) => `  vibe-replay ${command.padEnd(width)}  ${purpose}`);
  const above = rows.map(([command, purpose]) => `  # ${purpose}\n  vibe-replay ${command}`.trimEnd());
  const fits = beside.every((line) => line.length <= (process.stdout.columns || 80));
  return `\nExamples:\n${(fits ? beside : above).join('\n')}`;
};
