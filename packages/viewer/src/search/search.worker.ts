import { literalPattern, type SessionEvent, saidAndOutput, speakerOf } from '@vibe-replay/model';
import { inflate } from '../data/inflate.ts';
import { answerCalls } from '../data/worker-calls.ts';

export interface SearchRequest {
  query: string;
  name: string;
  /** A chunk of events, gzipped, in base64. */
  chunk: string;
  /** What the comments on each step say. */
  comments: Record<string, string>;
}

interface Place {
  step: string;
  label: string;
  /** A sub-agent's report comes after its steps. */
  isReport?: boolean;
}

export interface Hit extends Place {
  /** The text before, of and after the first match in the step. */
  excerpt: [string, string, string];
}

interface Searchable extends Place {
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
  const steps: Searchable[] = [];
  const reports: Searchable[] = [];
  events.forEach((event, index) => {
    const { step } = event;
    const [said, output] = saidAndOutput(event);
    const next = events[index + 1]?.step;
    const hasSteps = event.type === 'tool' && event.kind === 'agent' && (next?.startsWith(`${step}.`) ?? true);
    steps.push({ step, label: labelOf(event), text: hasSteps ? said : `${said}\n${output}` });
    if (hasSteps) reports.unshift({ step, label: 'Report', isReport: true, text: output });
    while (reports[0] && !next?.startsWith(`${reports[0].step}.`)) steps.push(...reports.splice(0, 1));
  });
  room -= steps.reduce((length, { text }) => length + text.length, 0);
  if (room > 0) kept.set(key, steps);
  return steps;
}

answerCalls(async ({ query, name, chunk, comments }: SearchRequest): Promise<Hit[]> => {
  const pattern = literalPattern(query);
  return (await searchables(name, chunk)).flatMap(({ text: own, ...place }) => {
    const said = pattern.exec(own);
    const match = said ?? pattern.exec((!place.isReport && comments[place.step]) || '');
    if (!match) return [];
    const text = match.input;
    const end = match.index + match[0].length;
    const start = Math.max(0, match.index - 24);
    const before = text.slice(start, match.index).replace(start ? /^\S*\s/ : /^/, '');
    return [
      {
        ...place,
        label: said ? place.label : 'Comment',
        excerpt: [(start ? '…' : '') + before, match[0], text.slice(end, end + 80)],
      },
    ];
  });
});
