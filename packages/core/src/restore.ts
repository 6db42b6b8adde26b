import { resolve } from 'node:path';
import {
  compareSteps,
  contentAt,
  EXACT_BYTES,
  editsIn,
  type FileChange,
  type FileVersion,
  flatten,
  mainStep,
  pathKey,
  plural,
  relativePath,
  type Session,
  UserError,
} from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';

export interface Restored extends Pick<FileChange, 'unconfirmed' | 'removedAt'> {
  /** The path, relative to the session's project. */
  name: string;
  bytes: Uint8Array;
  /** Such as "after step 12". */
  moment: string;
}

const MAX_NAMED = 8;

function findFile({ changes, project }: Session, wanted: string, host: Host): FileChange {
  const keys = [pathKey(wanted).replace(/^\.\//, ''), pathKey(resolve(host.cwd, wanted))];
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

/** The bytes of a version whose text is `content`. Refuses where that text is only a reading of them. */
function exactBytes(name: string, versions: FileVersion[], index: number, content: string): Uint8Array {
  const version = versions[index];
  const bytes = version?.[EXACT_BYTES];
  if (bytes) return bytes;
  const refusal = (cause: string): UserError => {
    const advice = versions[0]?.[EXACT_BYTES] ? '\nIts bytes before the session are known: add --step 0.' : '';
    return new UserError(`${name} cannot be given exactly: ${cause}.${advice}`);
  };
  // Decoding puts U+FFFD for bytes that are not UTF-8. In a file that the session created, it was typed.
  if (content.includes('\uFFFD') && versions[0]?.state !== 'absent')
    throw refusal('it was recorded as UTF-8 text, with a replacement character where other bytes may have stood');
  if (version?.inexact) throw refusal('its text was recorded without its encoding, byte-order mark or line endings');
  return Buffer.from(content);
}

/** A file exactly as it stood after a step, or after its last edit. Refuses where the record does not hold that. */
export function restoreFile(session: Session, file: string, step: string | undefined, host: Host): Restored {
  const lastStep = session.events.at(-1)?.step ?? '0';
  if (step && mainStep(step) > mainStep(lastStep)) throw new UserError(`The session ends at step ${lastStep}.`);

  const { path, versions, masked, unconfirmed, removedAt, unknownAfter } = findFile(session, file, host);
  const name = relativePath(path, session.project);
  if (masked)
    throw new UserError(
      `Some of ${name} was masked in this export, so it cannot be given exactly.\nRestore it from the original session.`,
    );
  if (!versions && unknownAfter && step === undefined)
    throw new UserError(`A shell command changed ${name}, and its content is unknown after step ${unknownAfter}.`);
  if (!versions)
    throw new UserError(
      `This export has only the changes to ${name}.\nRestore it from the original session, or from an export made with --with-files.`,
    );
  const index = versionAt(versions, step);
  const content = contentAt(versions, index);
  if (typeof content !== 'string') {
    const known = versions.flatMap((version) => (version.state === 'known' ? [version.step ?? '0'] : []));
    const event = flatten(session.events).find((each) => each.step === versions[index]?.step);
    const isByCommand =
      event && editsIn(event).some((edit) => edit.knownBy === 'name' && pathKey(edit.path) === pathKey(path));
    const cause =
      content === null
        ? `${name} did not exist`
        : isByCommand
          ? `A shell command changed ${name}, and its content is unknown`
          : `The whole of ${name} was not recorded`;
    throw new UserError(
      `${cause} ${when(versions[index])}.${known.length ? `\nIt is known with --step ${known.slice(-MAX_NAMED).join(', ')}.` : ''}`,
    );
  }

  const bytes = exactBytes(name, versions, index, content);
  return { name, bytes, moment: when(versions[index]), unconfirmed, removedAt };
}
