import { archiveFolder, bytesAt, SOON_DAYS, type SourceStatus, withStatuses } from '@vibe-replay/archive';
import { type Catalogue, findSessions } from '@vibe-replay/catalogue';
import { hasFailures } from '@vibe-replay/core/catalogue';
import { type Found, readConfig } from '@vibe-replay/discovery';
import { formatBytes, messageOf, plainText, plural } from '@vibe-replay/model';
import { ownFiles, statOf } from '@vibe-replay/platform';
import { version } from '../../../../../package.json';
import { host, withTilde } from '../../host.ts';
import { EXIT, out, print, printJson, progress, type Style } from '../../terminal/terminal.ts';
import { addWhatReadingShows, type Examined } from './reading.ts';

const MAX_HARMLESS_SKIPS = 20;

const line = (word: string, style: Style, text: string): string => `  ${out(style, word.padEnd(8))}${plainText(text)}`;

const heading = (text: string): string => `\n${out('bold', text)}`;

function foundLines(found: Examined): string[] {
  const { places, skipped } = found;
  const harmless = skipped.filter(({ failed }) => !failed);
  const unlisted = harmless.length - MAX_HARMLESS_SKIPS;
  const about = (word: string, style: Style, files: { path: string; reason: string }[]): string[] =>
    files.map(({ path, reason }) => line(word, style, `${withTilde(path)}: ${reason}`));
  const failures = skipped.filter(({ failed }) => failed);
  return [
    ...places.map(({ path, exists, sessions }) =>
      exists
        ? line('found', 'green', `${withTilde(path)} (${plural(sessions, 'session')})`)
        : line('absent', 'dim', withTilde(path)),
    ),
    ...about('failed', 'red', failures),
    ...about('partial', 'yellow', found.partlyRead ?? []),
    ...about('skipped', 'dim', harmless.slice(0, MAX_HARMLESS_SKIPS)),
    ...(unlisted > 0 ? [line('skipped', 'dim', `${unlisted} more; --json lists them all`)] : []),
  ];
}

function sourceLines(found: Catalogue['bySource'][number] & SourceStatus): string[] {
  const { source, listings, bytes, expiring, retentionDays } = found;
  const expiry =
    `${plural(expiring, 'session')} not archived will expire within ${SOON_DAYS} days: ` +
    `${source.assistant} deletes after ${plural(retentionDays ?? 0, 'day')}. Run "vibe-replay archive".`;
  return [
    heading(`${source.assistant}: ${plural(listings.length, 'session')}`),
    ...foundLines(found),
    ...(bytes ? [line('disk', 'dim', formatBytes(bytes))] : []),
    ...(expiring ? [line('expires', 'yellow', expiry)] : []),
    line('hint', 'dim', source.hint),
  ];
}

const hasTrace = ({ places, skipped }: Found): boolean => skipped.length > 0 || places.some(({ exists }) => exists);

/** Most people use few of the assistants, so the rest get a line for each place. With none found, every hint is wanted. */
function assistantLines(all: (Catalogue['bySource'][number] & SourceStatus)[]): string[] {
  const absent = all.filter((found) => !hasTrace(found));
  if (!absent.length || absent.length === all.length) return all.flatMap(sourceLines);
  const width = Math.max(...absent.map(({ source }) => source.name.length));
  const rows = absent.flatMap(({ source, places }) =>
    places.map(({ path }, index) => `  ${(index ? '' : source.name).padEnd(width)}  ${withTilde(path)}`),
  );
  return [...all.filter(hasTrace).flatMap(sourceLines), heading('Not found'), ...rows.map((row) => out('dim', row))];
}

export async function doctor(options: { json?: boolean }): Promise<void> {
  const configError = await readConfig(host).then(() => null, messageOf);
  const found = await findSessions(host, {}, progress);
  // Reading needs the config's masking rules.
  await addWhatReadingShows(found, !configError);
  const bySource = withStatuses(found, host);
  const { listings: archived, places, skipped, partlyRead }: Examined = found.archive;
  const archive = {
    path: archiveFolder(host),
    sessions: archived.length,
    bytes: places.reduce((sum, { path }) => sum + bytesAt(path), 0),
    places,
    skipped,
    partlyRead,
  };
  const { config, cache, catalogue, data } = ownFiles(host);
  if (configError || hasFailures(found)) process.exitCode = EXIT.failure;
  if (options.json) {
    const sources = bySource.map(({ source, listings, places, skipped, bytes, retentionDays, expiring }, index) => ({
      source: source.name,
      sessions: listings.length,
      places,
      skipped,
      partlyRead: (found.bySource[index] as Examined).partlyRead,
      bytes,
      retentionDays,
      expiring,
    }));
    const roots = found.roots.map(({ listings, ...root }) => ({ ...root, sessions: listings.length }));
    const { node } = process.versions;
    return printJson({ version, node, sources, archive, roots, config, configError, cache: catalogue });
  }
  const own = (path: string, purpose: string): string =>
    statOf(path)
      ? line('found', 'green', `${withTilde(path)} (${purpose})`)
      : line('absent', 'dim', `${withTilde(path)} (${purpose})`);
  print(
    [
      `vibe-replay ${version}, Node ${process.versions.node}, ${host.platform}`,
      ...assistantLines(bySource),
      heading(`Archive: ${plural(archive.sessions, 'session')}`),
      ...foundLines(found.archive),
      ...(archive.bytes ? [line('disk', 'dim', formatBytes(archive.bytes))] : []),
      ...found.roots.flatMap((root) => [
        heading(plainText(`Root ${root.label} (${root.kind}): ${plural(root.listings.length, 'session')}`)),
        ...foundLines(root),
      ]),
      heading('Own files'),
      configError
        ? line('failed', 'red', configError.replaceAll('\n', ' '))
        : own(config, 'optional: prices, masking and more'),
      own(cache, 'a cache, safe to delete'),
      own(data, 'the archive, links and other data'),
    ].join('\n'),
  );
}
