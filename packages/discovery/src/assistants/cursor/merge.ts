import { basename, dirname } from 'node:path';
import { allBelow, compareText, grouped, pathKey } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { databaseStamp, stampOf } from '@vibe-replay/platform';
import { local, type Place } from '../../kit/places.ts';
import type { Listing } from '../../kit/source.ts';
import { byFullness, type Chat, IDENTITY } from './chat.ts';
import { recordedId } from './copies.ts';
import { projectFolderOf, subagentTranscripts } from './locate.ts';
import { diskRootOf, guessFolder, hasNoFolder, slugOf } from './places.ts';

function stampOfChat({ layer, path, revision, subagents = [] }: Chat): string {
  if (layer === 'transcript') return [path, ...subagentTranscripts(path)].map(stampOf).join(' ');
  return (
    revision ?? (layer === 'store' ? [{ path }, ...subagents].map((each) => databaseStamp(each.path)).join(' ') : '')
  );
}

/** The stores of a store's sub-agents, at any depth. They are in the same project's folder. */
export function descendantsOf(chat: Chat, chats: Chat[]): Chat[] {
  const folder = dirname(dirname(chat.path));
  return allBelow(chat, ({ id }) =>
    chats.filter((each) => each.parentId === id && dirname(dirname(each.path)) === folder),
  );
}

/** Gives each store its sub-agents. Returns the ids of all chats that are shown inside another. */
function nest(chats: Chat[]): Set<string> {
  const nested = new Set(chats.flatMap((chat) => (chat.isHollow ? [] : (chat.children ?? []))));
  for (const { id, isSideChat } of chats) if (isSideChat) nested.delete(id);
  for (const { id, isNested } of chats) if (isNested) nested.add(id);
  const children = chats.filter(({ parentId }) => parentId);
  for (const chat of children.length ? chats : []) {
    if (chat.layer !== 'store' || chat.isHollow) continue;
    const descendants = descendantsOf({ ...chat, id: recordedId(chat.id) }, children);
    // Chats that name each other as parent are all listed.
    if (descendants.includes(chat)) continue;
    chat.subagents = descendants.map(({ id, path }) => ({ id, path }));
    for (const { id } of descendants) nested.add(id);
  }
  return nested;
}

/** One session for each id, described by its fullest layer. A chat inside another appears only when asked for by id. */
export function mergeChats(chats: Chat[], folders: Place[], host: Host, idPrefix: string): Listing[] {
  const children = nest(chats);
  const isWanted = ({ id }: Chat): boolean =>
    children.has(id) ? id.toLowerCase() === idPrefix : id.toLowerCase().startsWith(idPrefix);
  // Of two transcripts of one chat, the newer comes first.
  const ordered = chats
    .filter(isWanted)
    .sort((a, b) => byFullness(a, b) || compareText(b.updatedAt ?? '', a.updatedAt ?? ''));
  const byId = grouped(ordered, ({ id }) => id);

  const recorded = chats.flatMap(({ project, remote = null, guessed }) =>
    project && !guessed ? [{ project, remote }] : [],
  );
  const bySlug = new Map<string, Place | null>();
  // Slugs drop punctuation and all but ASCII, so several projects can share one. It then names none of them.
  const shared = new Set<string>();
  for (const place of new Map([...recorded, ...folders].map((each) => [pathKey(each.project), each])).values()) {
    const slug = slugOf(place.project);
    if (bySlug.has(slug)) shared.add(slug);
    bySlug.set(slug, shared.has(slug) ? null : place);
  }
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
      // A transcript's project comes from its slug's folder.
      const isBySlug = layers.every(({ layer }) => layer === 'transcript');
      const guessed = !!place?.project && (!!place.guessed || (isBySlug && shared.has(slugOf(place.project))));
      const title = layers.find((layer) => layer.title)?.title ?? 'Untitled session';
      const description = { id, title, project: place?.project ?? null, remote: place?.remote ?? null, updatedAt };
      const load: Listing['load'] = async (progress) => {
        progress.start('Reading', 0);
        return (await import('./read.ts')).readChat(layers, { ...description, guessed }, host);
      };
      const stamp = (): string =>
        JSON.stringify([description, layers.map(stampOfChat), ...layers.flatMap((layer) => layer.copiedTurns || [])]);
      const parts: Listing['parts'] = async () => (await import('./parts.ts')).partsOfChat(layers, description, host);
      const memo = (): unknown => ({
        layers: layers.map(({ layer, path, title, named, isChild, subagents, forkOf, copiedTurns }) => ({
          layer,
          path,
          id,
          title,
          named: !!named,
          isChild: isChild || undefined,
          subagents: subagents?.length ? subagents : undefined,
          forkOf,
          copiedTurns: copiedTurns || undefined,
        })),
        guessed,
        sideChatsApart: layers.some(({ layer }) => layer === 'editor') || undefined,
      });
      return Object.assign(
        { path, paths: layers.map((layer) => layer.path), stamp, parts, memo, load },
        description,
        IDENTITY,
      );
    });
}
