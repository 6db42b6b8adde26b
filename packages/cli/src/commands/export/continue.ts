import { resolve } from 'node:path';
import { loadAll } from '@vibe-replay/core';
import { isPath } from '@vibe-replay/core/choose';
import { claudeCode, type Source, sourceNamed, TARGETS } from '@vibe-replay/discovery';
import { copyOf, install, workingDirectory } from '@vibe-replay/migrate';
import { plural, UsageError, UserError } from '@vibe-replay/model';
import { isFolder } from '@vibe-replay/platform';
import { disclose } from '@vibe-replay/privacy';
import { chooseAll } from '../../choose.ts';
import { host, withTilde } from '../../host.ts';
import { toPrepareOptions } from '../../prepare.ts';
import { isFolderTarget, outputFile } from '../../target.ts';
import { agrees } from '../../terminal/confirm.ts';
import { warnOfCleanup } from '../../terminal/listing-text.ts';
import { reportOn, warnIfDecrypted } from '../../terminal/report.ts';
import { isInteractive, print, say, warn } from '../../terminal/terminal.ts';
import { writeOutput } from '../../write-output.ts';
import type { SessionOptions } from '../options.ts';

export type ContinueOptions = SessionOptions & {
  format?: string;
  install?: boolean;
  to?: string;
  cwd?: string;
  yes?: boolean;
};

function checkOptions({ install, output, cwd, encrypt }: ContinueOptions): void {
  if (encrypt) throw new UsageError('Only html and site can be encrypted.');
  if (install && output !== undefined) throw new UsageError('Give either --install or -o, not both.');
  if (cwd !== undefined && install && !isFolder(cwd))
    throw new UserError(`There is no folder ${cwd}. Give --cwd the checkout to continue in.`);
}

function targetOf({ to, format }: ContinueOptions): Source & Required<Pick<Source, 'writer'>> {
  if (to === undefined) return claudeCode;
  const source = sourceNamed(to);
  if (format && source?.writer && source.name !== claudeCode.name)
    throw new UsageError(`--to ${to} takes no --format.`);
  if (source?.writer) return { ...source, writer: source.writer };
  throw new UsageError(`A session cannot be handed to "${to}". Choose from ${TARGETS.map(({ id }) => id).join(', ')}.`);
}

/** Without --to, a copy may wait for its project to be checked out. */
function checkFolders(folders: string[], { to }: ContinueOptions): void {
  for (const folder of new Set(folders.filter((each) => !isFolder(each)))) {
    const message = `There is no folder ${folder} here. Add --cwd DIR to continue in a checkout of your own.`;
    if (to !== undefined) throw new UserError(message);
    warn(message);
  }
}

async function mayInstall(isForeign: boolean, { yes }: ContinueOptions): Promise<boolean> {
  if (!isForeign) return true;
  warn(
    'If this session is someone else’s, read it first: all of it becomes context for an agent with access to your files.',
  );
  return yes || !isInteractive() || agrees('Install it?', '');
}

export async function exportToContinue(args: string[], options: ContinueOptions): Promise<void> {
  const target = targetOf(options);
  checkOptions(options);
  const listings = await chooseAll(args, options);
  const loaded = await loadAll(listings, host, toPrepareOptions(options));
  if (loaded.sessions.length > 1 && !options.install && !(options.output && isFolderTarget(options.output)))
    throw new UsageError(
      'Each session needs a file of its own. Give a folder with -o, use --install, or name one with --session.',
    );
  // The folders as they were before masking, since the client must be able to find them.
  const folders = loaded.sessions.map(({ project }) =>
    workingDirectory(options.cwd === undefined ? project : resolve(options.cwd), host.cwd, host),
  );
  if (options.install) checkFolders(folders, options);
  const sessions = disclose(loaded.sessions, loaded.policy);
  reportOn(sessions, options);
  warnIfDecrypted(listings);
  const isForeign =
    [...args, options.session ?? ''].some(isPath) || listings.some((listing) => listing.bundled || listing.host);
  if (options.install && !(await mayInstall(isForeign, options))) return say('Nothing was installed.');
  const writer = await target.writer(host);
  for (const [index, session] of sessions.entries()) {
    const cwd = folders[index] ?? host.cwd;
    const installed = options.install ? await install(writer, session, cwd, host) : null;
    const { id, lines, compacted } = installed ?? copyOf(writer, session, cwd, host);
    if (compacted)
      say(
        `It is too long for the model’s context: the first ${plural(compacted, 'message')} stay in the file, behind a digest.`,
      );
    if (installed) {
      say(`Installed ${withTilde(installed.path)}`, 'green');
      print(installed.command);
      continue;
    }
    const path = await outputFile(options.output ?? '-', `${id}.jsonl`, listings);
    await writeOutput(path, lines, options);
    if (path)
      say(`Wrote ${path}. Claude Code resumes it as ${id}.jsonl in its own folder, where --install puts it.`, 'green');
  }
  for (const notice of writer.notices ?? []) warn(notice);
  if (options.install) warnOfCleanup(target);
}
