import type { Filters, Host } from '@vibe-replay/discovery';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from './terminal.ts';
import { parsePeriod } from './times.ts';

export interface FilterOptions {
  source?: string;
  provider?: string;
  project?: string;
  since?: string;
  until?: string;
  limit?: number;
}

export interface SessionOptions extends FilterOptions {
  session?: string;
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

function toLimit(text: string): number {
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

export const addFilters = (command: Command): Command =>
  command
    .option('--source <NAME>', "only this assistant's sessions: claude-code or cursor")
    .addOption(new Option('-p, --provider <NAME>', 'the same as --source').conflicts('source'))
    .option('--project <PATH>', 'only projects in this folder, or whose path has this text')
    .option('--since <TIME>', 'only sessions active since: a date, 7d, 12h, today, yesterday')
    .option('--until <TIME>', 'only sessions last active by then')
    .option('--limit <N>', 'only the newest N', toLimit);

export const addSessionOptions = (command: Command): Command =>
  addFilters(
    command
      .option('-s, --session <SESSION>', 'the same as giving SESSION; beside a file, one session in it')
      .option('-t, --title <TEXT>', 'the title to show')
      .option('--demo', 'use the bundled session')
      .option('--with-files', 'include the whole of each edited file, for time travel')
      .option('--steps <RANGES>', 'only these steps, such as 5-20,31')
      .addOption(new Option('--turns <RANGES>', 'only these turns: a prompt and what follows it').conflicts('steps'))
      .option('--omit <KINDS>', 'leave out any of thinking,tool-output,images,file-contents', addNames)
      .option('--redact <TEXT>', 'mask this text too; can be repeated', addLiteral),
  );

/** The options of a command that writes something to be shared. */
export const addSharingOptions = (command: Command): Command =>
  addSessionOptions(command)
    .option('--no-redact', 'keep secrets, e-mail addresses, home folder and login name')
    .option('--encrypt', 'lock a replay with a passphrase, asked for or taken from VIBE_REPLAY_PASSPHRASE');

export async function toFilters(options: FilterOptions, host: Host): Promise<Filters> {
  const { SOURCES, sourceNamed } = await import('@vibe-replay/discovery');
  const name = options.source ?? options.provider;
  const source = name === undefined ? undefined : sourceNamed(name)?.name;
  if (name !== undefined && !source) {
    throw new UsageError(`"${name}" is not a source. Use one of: ${SOURCES.map((each) => each.name).join(', ')}.`);
  }
  return {
    source,
    project: options.project,
    since: options.since === undefined ? undefined : parsePeriod(options.since, host.now()).start,
    until: options.until === undefined ? undefined : parsePeriod(options.until, host.now()).end,
    limit: options.limit,
  };
}
