import {
  type FileChange,
  flatten,
  insightsOf,
  overviewOf,
  type Session,
  type SessionEvent,
  statsOf,
  summariseFile,
  unappliedEdits,
} from '@vibe-replay/model';
import type { Cipher } from './cipher.ts';
import { type Manifest, PART_CLOSE, PART_OPEN, type Part, partName, REPLAY_VERSION } from './format.ts';
import { languagesOf } from './languages.ts';
import { lockParts } from './lock.ts';
import { PAGE_CLOSING, pageOpening, pageScript, type Viewer } from './page.ts';
import { hasRepeats, LONG_PIECE, Repeats } from './repeats.ts';
import { stepIndexOf } from './step-index.ts';

/** What the writer needs from its platform, Node or a browser. Every result is base64. */
export interface WriterTools {
  viewer: Viewer;
  /** Compresses the pieces as one text. */
  gzip(pieces: string[]): Promise<string>;
  /** The SHA-256 of the viewer's script. */
  scriptHash: string;
  /** A grammar's JSON, gzipped. */
  grammar(language: string): Promise<string>;
  cipher?: Cipher;
  onEvents?(count: number): void;
}

/** What a review adds to a replay. It comes as data, so that an ordinary replay's viewer has none of the review's code. */
export interface Addition {
  review: NonNullable<Manifest['review']>;
  /** Lines for readers without JavaScript. */
  summary: string[];
  /** Each becomes a part, under its name. */
  values: [name: string, value: unknown][];
  languages: (string | null)[];
}

type PartTools = Pick<WriterTools, 'gzip' | 'grammar' | 'onEvents'>;

/** Inflates in about 10 ms. Larger chunks save only 1 or 2%. */
const CHUNK_LENGTH = 256_000;
/** A chunk's length once its repeats are filled in, which takes about 100 ms. */
const MOST_WITH_REPEATS = 16_000_000;
const USAGE_PER_CHUNK = 5000;
/** Each part is an element of the page, so beyond this many files share them. */
const MOST_CHANGE_PARTS = 300;
/** Chunks being compressed at once, off the main thread. */
const IN_FLIGHT = 4;

/** Each event is its own piece: one wide character would make a whole chunk's text twice as slow to write. */
function* chunksOf(events: SessionEvent[]): Generator<string[]> {
  const emptyChunk = () => ({ pieces: [] as string[], repeats: new Repeats(), weight: 0, length: 0 });
  let chunk = emptyChunk();
  for (const event of events) {
    const json = JSON.stringify('events' in event ? { ...event, events: [] } : event);
    const piece = chunk.repeats.shorten(json);
    chunk.pieces.push(piece);
    // A long event leaves room for those that may repeat it.
    chunk.weight += Math.min(piece.length, LONG_PIECE);
    chunk.length += json.length;
    if (chunk.weight < CHUNK_LENGTH && chunk.length < MOST_WITH_REPEATS) continue;
    yield chunk.pieces;
    chunk = emptyChunk();
  }
  if (chunk.pieces.length) yield chunk.pieces;
}

const listOf = (items: string[]): string[] => [
  '[',
  ...items.flatMap((json, index) => (index ? [',', json] : json)),
  ']',
];

/** Whether a change's hunks or versions are long enough to repeat each other. */
const isLong = ({ hunks, versions }: FileChange): boolean =>
  hunks.some(({ diff }) => diff.length >= LONG_PIECE) ||
  (versions ?? []).some(({ splice }) => splice.text.length >= LONG_PIECE);

/** The JSON of one part's changes without their repeats, and with commas between them. */
function shortenedChanges(changes: FileChange[]): string[] {
  const repeats = new Repeats();
  const shortened = (items: object[] | null): string[] =>
    items ? listOf(items.map((item) => repeats.shorten(JSON.stringify(item)))) : ['null'];
  return changes.flatMap(({ hunks, versions, ...rest }, index) => [
    (index ? ',' : '') + JSON.stringify(rest).slice(0, -1),
    ',"hunks":',
    ...shortened(hunks),
    ',"versions":',
    ...shortened(versions),
    '}',
  ]);
}

/** The pieces of each `change` part. Only those that may have repeats are made at once, for the manifest's version. */
function changeParts(changes: FileChange[], perPart: number): { hasRepeats: boolean; pieces(): string[] }[] {
  return Array.from({ length: Math.ceil(changes.length / perPart) }, (_, part) => {
    const held = changes.slice(part * perPart, (part + 1) * perPart);
    if (!held.some(isLong)) return { hasRepeats: false, pieces: () => [JSON.stringify(perPart > 1 ? held : held[0])] };
    const pieces = perPart > 1 ? ['[', ...shortenedChanges(held), ']'] : shortenedChanges(held);
    return { hasRepeats: pieces.some(hasRepeats), pieces: () => pieces };
  });
}

/** The manifest comes first and needs the chunk table, so the compressed events wait in memory. */
async function compressEvents(
  events: SessionEvent[],
  tools: PartTools,
): Promise<{ count: number; hasRepeats: boolean; gzipped: Promise<string> }[]> {
  const chunks = [];
  for (const chunk of chunksOf(events)) {
    chunks.push({ count: chunk.length, hasRepeats: chunk.some(hasRepeats), gzipped: tools.gzip(listOf(chunk)) });
    await chunks[chunks.length - IN_FLIGHT]?.gzipped;
    tools.onEvents?.(chunk.length);
  }
  return chunks;
}

async function* written(parts: Part[]): AsyncGenerator<string> {
  const pending: Promise<string>[] = [];
  for (const [name, content] of parts) {
    const part = content().then((base64) => `${PART_OPEN}${name}">${base64}${PART_CLOSE}\n`);
    // A failure is reported when its turn comes.
    part.catch(() => {});
    pending.push(part);
    if (pending.length > IN_FLIGHT) yield await (pending.shift() as Promise<string>);
  }
  yield* pending;
}

/** A replay's parts in the file's order. The first screen needs only the first `opening` of them. */
export interface ReplayParts {
  manifest: Manifest;
  parts: Part[];
  opening: number;
}

export async function replayParts(sessions: Session[], tools: PartTools, addition?: Addition): Promise<ReplayParts> {
  const json = (value: unknown) => (): Promise<string> => tools.gzip([JSON.stringify(value)]);
  const manifest: Manifest = { version: 1, sessions: [], grammars: [], review: addition?.review };
  const languages = new Set(addition?.languages);
  const first: Part[] = [];
  const rest: Part[] = [];

  for (const [number, session] of sessions.entries()) {
    const { events, changes, usage, images, ...header } = session;
    const flat = flatten(events);
    const chunks = await compressEvents(flat, tools);
    const filesPerPart = Math.max(1, Math.ceil(changes.length / MOST_CHANGE_PARTS));
    const changed = changeParts(changes, filesPerPart);
    if (filesPerPart > 1 || [...chunks, ...changed].some((part) => part.hasRepeats)) manifest.version = REPLAY_VERSION;
    const { checks: _, ...overview } = overviewOf(session);
    const usageChunks = Math.ceil(usage.length / USAGE_PER_CHUNK);
    for (const event of flat) for (const language of languagesOf(event)) languages.add(language);
    manifest.sessions.push({
      header,
      stats: statsOf(session),
      overview,
      chunks: chunks.map(({ count }) => count),
      usageChunks,
      files: changes.length,
      ...(filesPerPart > 1 && { filesPerPart }),
      images: images.map(({ id, mediaType }) => ({ id, mediaType })),
    });
    rest.push([partName.of(number, 'index'), json(stepIndexOf(flat, usage))]);
    rest.push([
      partName.of(number, 'files'),
      json({ changed: changes.map(summariseFile), unapplied: unappliedEdits(events) }),
    ]);
    rest.push([partName.of(number, 'insights'), json(insightsOf(session, overview.tasks))]);
    for (const [index, { gzipped }] of chunks.entries())
      (number + index === 0 ? first : rest).push([partName.of(number, 'events', index), () => gzipped]);
    for (let index = 0; index < usageChunks; index++) {
      const chunk = usage.slice(index * USAGE_PER_CHUNK, (index + 1) * USAGE_PER_CHUNK);
      rest.push([partName.of(number, 'usage', index), json(chunk)]);
    }
    for (const [index, { pieces }] of changed.entries())
      rest.push([partName.of(number, 'change', index), () => tools.gzip(pieces())]);
    for (const image of images) rest.push([partName.image(number, image.id), async () => image.data]);
  }
  manifest.grammars = [...languages].filter((language) => language !== null).sort();
  const grammars = manifest.grammars.map(
    (language): Part => [partName.grammar(language), () => tools.grammar(language)],
  );

  const added = (addition?.values ?? []).map(([name, value]): Part => [name, json(value)]);
  const parts: Part[] = [
    [partName.manifest, json(manifest)],
    ...first,
    ...rest.splice(0, 1),
    ...grammars,
    ...added,
    ...rest,
  ];
  return { manifest, parts, opening: 1 + first.length };
}

/** The text of a replay, piece by piece. It is only ever concatenated, so no session text meets a template. */
export async function* writePage(
  { manifest, parts: plain, opening }: ReplayParts,
  tools: Omit<WriterTools, keyof PartTools>,
  reviewSummary?: string[],
): AsyncGenerator<string> {
  const { lock, parts } = tools.cipher ? lockParts(plain, tools.cipher) : { lock: undefined, parts: plain };
  yield pageOpening(manifest, tools.viewer, tools.scriptHash, lock, reviewSummary);
  yield* written(parts.slice(0, opening));
  yield pageScript(tools.viewer);
  yield* written(parts.slice(opening));
  yield PAGE_CLOSING;
}

export async function* writeReplay(
  sessions: Session[],
  tools: WriterTools,
  addition?: Addition,
): AsyncGenerator<string> {
  yield* writePage(await replayParts(sessions, tools, addition), tools, addition?.summary);
}
