import { basename } from 'node:path';
import type { Host } from '@vibe-replay/platform';
import { databaseStamp, stampOf } from '@vibe-replay/platform';
import { local, type Place } from '../../kit/places.ts';
import type { Listing } from '../../kit/source.ts';
import { byFullness, type Chat, IDENTITY } from './chat.ts';
import { projectFolderOf, subagentTranscripts } from './locate.ts';
import { diskRootOf, guessFolder, hasNoFolder, slugOf } from './places.ts';

function stampOfChat({ layer, path, revision }: Chat): string {
  if (layer === 'transcript') return [path, ...subagentTranscripts(path)].map(stampOf).join(' ');
  return revision ?? (layer === 'store' ? databaseStamp(path) : '');
}

/** One session for each id, described by its fullest layer. Sub-agents' chats appear only when asked for by id. */
export function mergeChats(chats: Chat[], folders: Place[], host: Host, idPrefix: string): Listing[] {
  const children = new Set(chats.flatMap((chat) => [...(chat.children ?? []), ...(chat.isChild ? [chat.id] : [])]));
  const byId = new Map<string, [Chat, ...Chat[]]>();
  // Of two transcripts of one chat, the newer comes first.
  for (const chat of chats.toSorted(
    (a, b) =>
      byFullness(a, b) ||
      Number((a.updatedAt ?? '') < (b.updatedAt ?? '')) - Number((a.updatedAt ?? '') > (b.updatedAt ?? '')),
  )) {
    const id = chat.id.toLowerCase();
    if (!id.startsWith(idPrefix) || (children.has(chat.id) && id !== idPrefix)) continue;
    if (!byId.get(chat.id)?.push(chat)) byId.set(chat.id, [chat]);
  }

  const recorded = chats.flatMap(({ project, remote = null, guessed }) =>
    project && !guessed ? [{ project, remote }] : [],
  );
  const bySlug = new Map<string, Place | null>();
  for (const place of new Map([...recorded, ...folders].map((each) => [each.project, each])).values())
    bySlug.set(slugOf(place.project), place);
  const placeOfSlug = (transcript: Chat | undefined): Place | null => {
    const folder = transcript && projectFolderOf(transcript.path);
    const slug = folder ? basename(folder).toLowerCase() : '';
    if (!slug || hasNoFolder(slug)) return null;
    if (!bySlug.has(slug)) {
      const guess = guessFolder(slug, diskRootOf(host.home));
      bySlug.set(slug, guess ? { ...local(guess), guessed: true } : null);
    }
    return bySlug.get(slug) ?? null;
  };

  return [...byId.values()]
    .filter((layers) => layers.some((layer) => !layer.isHollow))
    .map((layers) => {
      const { id, path, updatedAt } = layers.find((layer) => !layer.isHollow) ?? layers[0];
      const place =
        layers.find(({ project, guessed }) => project && !guessed) ??
        placeOfSlug(layers.find(({ layer }) => layer === 'transcript')) ??
        layers.find(({ project }) => project);
      const title = layers.find((layer) => layer.title)?.title ?? 'Untitled session';
      const description = { id, title, project: place?.project ?? null, remote: place?.remote ?? null, updatedAt };
      const load: Listing['load'] = async (progress) => {
        progress.start('Reading', 0);
        return (await import('./read.ts')).readChat(layers, { ...description, guessed: place?.guessed }, host);
      };
      const stamp = (): string => JSON.stringify([description, layers.map(stampOfChat)]);
      const parts: Listing['parts'] = async () => (await import('./parts.ts')).partsOfChat(layers, description, host);
      const memo = (): unknown => ({
        layers: layers.map(({ layer, path, title, named }) => ({ layer, path, id, title, named: !!named })),
        guessed: !!place?.guessed,
      });
      return Object.assign(
        { path, paths: layers.map((layer) => layer.path), stamp, parts, memo, load },
        description,
        IDENTITY,
      );
    });
}
