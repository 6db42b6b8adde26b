import { literalPattern, type SessionEvent, searchText, speakerOf } from '@vibe-replay/model';
import { inflate } from '../data/inflate.ts';
import { answerCalls } from '../data/worker-calls.ts';

export interface SearchRequest {
  query: string;
  name: string;
  /** A chunk of events, gzipped, in base64. */
  chunk: string;
}

export interface Hit {
  step: string;
  label: string;
  /** The text before, of and after the first match in the step. */
  excerpt: [string, string, string];
}

interface Searchable {
  step: string;
  label: string;
  text: string;
}

/** Text is kept for the next query, up to this many characters. */
let room = 100_000_000;
const kept = new Map<string, Searchable[]>();

const labelOf = (event: SessionEvent): string =>
  event.type === 'tool'
    ? event.name
    : event.type === 'prompt'
      ? speakerOf(event)
      : event.type.replace(/^./, (first) => first.toUpperCase());

async function searchables(name: string, chunk: string): Promise<Searchable[]> {
  // A running session's chunks change, and gzip ends in a checksum.
  const key = name + chunk.slice(-16);
  const known = kept.get(key);
  if (known) return known;
  const events = await inflate<SessionEvent[]>(chunk);
  const steps = events.map((event) => ({ step: event.step, label: labelOf(event), text: searchText(event) }));
  room -= steps.reduce((length, { text }) => length + text.length, 0);
  if (room > 0) kept.set(key, steps);
  return steps;
}

answerCalls(async ({ query, name, chunk }: SearchRequest): Promise<Hit[]> => {
  const pattern = literalPattern(query);
  return (await searchables(name, chunk)).flatMap(({ step, label, text }) => {
    const match = pattern.exec(text);
    if (!match) return [];
    const end = match.index + match[0].length;
    const start = Math.max(0, match.index - 24);
    const before = text.slice(start, match.index).replace(start ? /^\S*\s/ : /^/, '');
    return [{ step, label, excerpt: [(start ? '…' : '') + before, match[0], text.slice(end, end + 80)] }];
  });
});
