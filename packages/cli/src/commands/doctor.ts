import { type Catalogue, findSessions, ownFiles, readConfig, statOf } from '@vibe-replay/discovery';
import { jsonText, messageOf, plainText, plural } from '@vibe-replay/model';
import { version } from '../../../../package.json';
import { host, withTilde } from '../host.ts';
import { EXIT, print, progress, type Style, styled } from '../terminal.ts';

const MAX_HARMLESS_SKIPS = 20;

const line = (word: string, style: Style, text: string): string =>
  `  ${styled(style, word.padEnd(8), process.stdout)}${plainText(text)}`;

const heading = (text: string): string => `\n${styled('bold', text, process.stdout)}`;

function sourceLines({ source, places, skipped, listings }: Catalogue['bySource'][number]): string[] {
  const harmless = skipped.filter(({ failed }) => !failed);
  const unlisted = harmless.length - MAX_HARMLESS_SKIPS;
  return [
    heading(`${source.assistant}: ${plural(listings.length, 'session')}`),
    ...places.map(({ path, exists, sessions }) =>
      exists
        ? line('found', 'green', `${withTilde(path)} (${plural(sessions, 'session')})`)
        : line('absent', 'dim', withTilde(path)),
    ),
    ...skipped
      .filter(({ failed }) => failed)
      .map(({ path, reason }) => line('failed', 'red', `${withTilde(path)}: ${reason}`)),
    ...harmless
      .slice(0, MAX_HARMLESS_SKIPS)
      .map(({ path, reason }) => line('skipped', 'dim', `${withTilde(path)}: ${reason}`)),
    ...(unlisted > 0 ? [line('skipped', 'dim', `${unlisted} more; --json lists them all`)] : []),
    line('hint', 'dim', source.hint),
  ];
}

export async function doctor(options: { json?: boolean }): Promise<void> {
  const { bySource } = await findSessions(host, {}, progress);
  const { config, catalogue } = ownFiles(host);
  const configError = await readConfig(host).then(() => null, messageOf);
  if (configError || bySource.some(({ skipped }) => skipped.some(({ failed }) => failed)))
    process.exitCode = EXIT.failure;
  if (options.json) {
    const sources = bySource.map(({ source, listings, places, skipped }) => ({
      source: source.name,
      sessions: listings.length,
      places,
      skipped,
    }));
    print(jsonText({ version, node: process.versions.node, sources, config, configError, cache: catalogue }, 2));
    return;
  }
  const own = (path: string, purpose: string): string =>
    statOf(path)
      ? line('found', 'green', `${withTilde(path)} (${purpose})`)
      : line('absent', 'dim', `${withTilde(path)} (${purpose})`);
  print(
    [
      `vibe-replay ${version}, Node ${process.versions.node}, ${host.platform}`,
      ...bySource.flatMap(sourceLines),
      heading('Own files'),
      configError
        ? line('failed', 'red', configError.replaceAll('\n', ' '))
        : own(config, 'optional: your own model prices'),
      own(catalogue, 'a cache, safe to delete'),
    ].join('\n'),
  );
}
