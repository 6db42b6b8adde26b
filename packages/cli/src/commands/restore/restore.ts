import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { load } from '@vibe-replay/core';
import { exactBytes } from '@vibe-replay/core/output';
import {
  compareSteps,
  contentAt,
  type FileChange,
  type FileVersion,
  mainStep,
  pathKey,
  plural,
  relativePath,
  type Session,
  UserError,
} from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { choose } from '../../choose.ts';
import { host } from '../../host.ts';
import { isStdout, targetFile } from '../../target.ts';
import { agrees } from '../../terminal/confirm.ts';
import { isInteractive, progress, say, UsageError, warn } from '../../terminal/terminal.ts';
import { writeFile, writeStdout } from '../../write-output.ts';
import { type FilterOptions, toFilters } from '../options.ts';

const MAX_NAMED = 8;

interface Options extends FilterOptions {
  session?: string;
  step?: string;
  output?: string;
  force?: boolean;
}

function findFile({ changes, project }: Session, wanted: string): FileChange {
  const keys = [pathKey(wanted).replace(/^\.\//, ''), pathKey(resolve(wanted))];
  const exact = changes.filter(({ path }) => keys.includes(pathKey(path)) || relativePath(path, project) === keys[0]);
  const matches = exact.length
    ? exact
    : changes.filter(({ path }) => path.replaceAll('\\', '/').endsWith(`/${wanted.replaceAll('\\', '/')}`));
  if (matches.length === 1) return matches[0] as FileChange;
  const names = (matches.length ? matches : changes).map(({ path }) => relativePath(path, project));
  const listed = `${names.slice(0, MAX_NAMED).join(', ')}${names.length > MAX_NAMED ? ', …' : ''}`;
  if (matches.length)
    throw new UserError(`"${wanted}" fits ${plural(matches.length, 'file')}.\nName one of: ${listed}`);
  throw new UserError(`The session did not edit ${wanted}.${names.length ? `\nIt edited: ${listed}` : ''}`);
}

/** The version in force after a step, a sub-agent's steps included. Without a step, the last before any deletion. */
function versionAt(versions: FileVersion[], step: string | undefined): number {
  if (step === undefined)
    return Math.max(
      0,
      versions.findLastIndex(({ state }) => state !== 'absent'),
    );
  return versions.findLastIndex(
    (version) => !version.step || compareSteps(version.step, step) <= 0 || version.step.startsWith(`${step}.`),
  );
}

const when = (version: FileVersion | undefined): string =>
  version?.step ? `after step ${version.step}` : 'before the session';

/** A file that differs may hold work that exists nowhere else. */
async function mayReplace(path: string, bytes: Uint8Array): Promise<boolean> {
  const stat = statOf(path);
  if (!stat?.isFile() || !stat.size) return true;
  if (stat.size === bytes.length && readFileSync(path).equals(bytes)) return true;
  if (isInteractive()) return agrees(`${path} has other content, which would be lost. Replace it?`, '');
  throw new UserError(
    `${path} has other content, which would be lost.\nAdd --force to replace it, or choose another place with -o.`,
  );
}

export async function restore(wanted: string, file: string, options: Options): Promise<void> {
  const { step, output } = options;
  if (step !== undefined && !/^\d+(?:\.\d+)*$/.test(step))
    throw new UsageError(`"${step}" is not a step. Give a number such as 12, or 12.3.`);
  if (output === '') throw new UsageError('The path after -o is empty.');
  const listings = await choose(wanted, await toFilters(options, host), options.session);
  const [listing, other] = listings;
  if (!listing || other) throw new UserError(`${wanted} holds several sessions. Name one with --session.`);
  const session = await load(listing, progress);
  const lastStep = session.events.at(-1)?.step ?? '0';
  if (step && mainStep(step) > mainStep(lastStep)) throw new UserError(`The session ends at step ${lastStep}.`);

  const { path, versions, masked, unconfirmed, removedAt } = findFile(session, file);
  const name = relativePath(path, session.project);
  if (masked)
    throw new UserError(
      `Some of ${name} was masked in this export, so it cannot be given exactly.\nRestore it from the original session.`,
    );
  if (!versions)
    throw new UserError(
      `This export has only the changes to ${name}.\nRestore it from the original session, or from an export made with --with-files.`,
    );
  const index = versionAt(versions, step);
  const content = contentAt(versions, index);
  if (typeof content !== 'string') {
    const known = versions.flatMap((version) => (version.state === 'known' ? [version.step ?? '0'] : []));
    const cause = content === null ? `${name} did not exist` : `The whole of ${name} was not recorded`;
    throw new UserError(
      `${cause} ${when(versions[index])}.${known.length ? `\nIt is known with --step ${known.slice(-MAX_NAMED).join(', ')}.` : ''}`,
    );
  }

  const bytes = exactBytes(name, versions, index, content);
  const target =
    output === undefined || isStdout(output)
      ? null
      : await targetFile(output, name.split(/[\\/]/).at(-1) ?? name, listings);
  if (target && !options.force && !(await mayReplace(target, bytes))) return say('Nothing was written.');
  await (target ? writeFile(target, [bytes], { isPrivate: true }) : writeStdout([bytes]));
  if (unconfirmed) warn('The assistant did not record whether its edits of this file were applied.');
  say(
    `${target ? `Wrote ${target}: ` : ''}${name} as it stood ${when(versions[index])}.${removedAt ? ` Step ${removedAt} removed it.` : ''}`,
    'dim',
  );
}
