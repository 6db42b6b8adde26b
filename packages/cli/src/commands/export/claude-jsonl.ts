import { resolve } from 'node:path';
import { isPath } from '@vibe-replay/core/choose';
import { claudeCode, type Listing, type Transcript } from '@vibe-replay/discovery';
import { copyOf, install, workingDirectory } from '@vibe-replay/migrate';
import { plural, type Session, UserError } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { disclose } from '@vibe-replay/privacy';
import { chooseAll } from '../../choose.ts';
import { warnOfCleanup } from '../../cleanup-warning.ts';
import { host, withTilde } from '../../host.ts';
import { loadAll } from '../../prepare.ts';
import { isFolderTarget, isStdout, targetFile } from '../../target.ts';
import { agrees } from '../../terminal/confirm.ts';
import { reportOn, warnIfDecrypted } from '../../terminal/report.ts';
import { isInteractive, print, say, UsageError, warn } from '../../terminal/terminal.ts';
import { writeFile, writeStdout } from '../../write-output.ts';
import type { SessionOptions } from '../options.ts';

export type ContinueOptions = SessionOptions & { install?: boolean; cwd?: string; yes?: boolean };

function checkOptions({ install, output, cwd, encrypt }: ContinueOptions): void {
  if (encrypt) throw new UsageError('Only html and site can be encrypted.');
  if (install && output !== undefined) throw new UsageError('Give either --install or -o, not both.');
  if (cwd !== undefined && install && !statOf(cwd)?.isDirectory())
    throw new UserError(`There is no folder ${cwd}. Give --cwd the checkout to continue in.`);
}

async function mayInstall(isForeign: boolean, { yes }: ContinueOptions): Promise<boolean> {
  if (!isForeign) return true;
  warn(
    'If this session is someone else’s, read it first: all of it becomes context for an agent with access to your files.',
  );
  return yes || !isInteractive() || agrees('Install it?', '');
}

function sayIfCompacted({ compacted }: Transcript): void {
  if (compacted)
    say(
      `It is too long for the model’s context: the first ${plural(compacted, 'message')} stay in the file, behind a digest.`,
    );
}

async function installCopy(session: Session, cwd: string): Promise<void> {
  const writer = await claudeCode.writer();
  const copy = install(writer, session, cwd, host);
  sayIfCompacted(copy);
  say(`Installed ${withTilde(copy.path)}`, 'green');
  if (!statOf(cwd)) warn(`There is no folder ${cwd} here. Add --cwd DIR to continue in a checkout of your own.`);
  print(writer.resumeCommand(cwd, copy.id));
}

async function writeCopy(
  session: Session,
  cwd: string,
  listings: Listing[],
  { output, redact }: ContinueOptions,
): Promise<void> {
  const copy = copyOf(await claudeCode.writer(), session, cwd, host);
  sayIfCompacted(copy);
  if (output === undefined || isStdout(output)) return writeStdout(copy.lines);
  const path = await targetFile(output, `${copy.id}.jsonl`, listings);
  await writeFile(path, copy.lines, { isPrivate: redact === false });
  say(`Wrote ${path}. Claude Code resumes it as ${copy.id}.jsonl in its own folder, where --install puts it.`, 'green');
}

export async function exportClaudeJsonl(args: string[], options: ContinueOptions): Promise<void> {
  checkOptions(options);
  const listings = await chooseAll(args, options);
  const loaded = await loadAll(listings, options);
  if (loaded.sessions.length > 1 && !options.install && !(options.output && isFolderTarget(options.output)))
    throw new UsageError(
      'Each session needs a file of its own. Give a folder with -o, use --install, or name one with --session.',
    );
  const sessions = disclose(loaded.sessions, loaded.policy);
  reportOn(sessions, options);
  warnIfDecrypted(listings);
  const isForeign =
    [...args, options.session ?? ''].some(isPath) || listings.some((listing) => listing.bundled || listing.host);
  if (options.install && !(await mayInstall(isForeign, options))) return say('Nothing was installed.');
  for (const [index, session] of sessions.entries()) {
    // The folder as it was before masking, since the client must be able to find it.
    const project = options.cwd === undefined ? (loaded.sessions[index]?.project ?? null) : resolve(options.cwd);
    const cwd = workingDirectory(project, host.cwd, host);
    if (options.install) await installCopy(session, cwd);
    else await writeCopy(session, cwd, listings, options);
  }
  if (options.install) warnOfCleanup(claudeCode);
}
