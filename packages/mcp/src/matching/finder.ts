import type { Listing } from '@vibe-replay/discovery';
import type { Kind } from '@vibe-replay/history';
import { type Candidate, type Document, IndexedSteps } from '@vibe-replay/history';
import type { Call } from '../call.ts';
import type { Needle } from './needles.ts';

/** A session must have one needle of every group. */
export type Criteria = Needle[][];

export type Part = 'everything' | 'code' | 'prose';

export interface Found {
  /** The needles that it has. */
  matched: string[];
  matches: object[];
}

const EXCERPTS = 2;
const EXCERPT_LENGTH = 240;
const LEAD = 70;
const FENCED = /(```[\s\S]*?(?:```|$))/;
const KINDS: Record<Part, Kind[] | undefined> = {
  everything: undefined,
  code: ['edit', 'command', 'prompt', 'reply'],
  prose: ['title', 'prompt', 'reply', 'thinking'],
};

function textsIn(part: Part, kind: Kind, [said, output]: string[]): string[] {
  if (KINDS[part]?.includes(kind) === false) return [];
  if (part === 'everything' || kind === 'edit' || kind === 'command')
    return [said, part === 'everything' && output].flatMap((text) => text || []);
  const pieces = (said ?? '').split(FENCED).filter((_, index) => index % 2 === Number(part === 'code'));
  return pieces.length ? [pieces.join('\n')] : [];
}

function around(text: string, at: number): string {
  const from = Math.max(0, Math.min(at - LEAD, text.length - EXCERPT_LENGTH));
  const middle = text.slice(from, from + EXCERPT_LENGTH).toWellFormed();
  return `${from ? '…' : ''}${middle.replace(/\s+/g, ' ').trim()}${from + EXCERPT_LENGTH < text.length ? '…' : ''}`;
}

/** The index proposes sessions and steps, and their text decides. */
export class Finder {
  /** Null for a needle that the index knows nothing of. */
  private readonly proposed: Map<Needle, Map<Listing, Candidate[]> | null>;

  private constructor(
    private readonly steps: IndexedSteps | null,
    private readonly criteria: Criteria,
    private readonly part: Part,
  ) {
    this.proposed = new Map(
      criteria.flat().map((needle) => [needle, steps?.ranked(needle.words, KINDS[part], EXCERPTS) ?? null]),
    );
  }

  /** Without criteria every session is found, and nothing is indexed. */
  static use<Result>(
    call: Call,
    listings: Listing[],
    { criteria: groups, part = 'everything' }: { criteria: Criteria; part?: Part },
    work: (finder: Finder) => Promise<Result>,
  ): Promise<Result> {
    const criteria = groups.filter((group) => group.length);
    if (!criteria.length) return work(new Finder(null, criteria, part));
    return IndexedSteps.use(
      (wanted) => call.indexed(wanted),
      listings,
      (steps) => work(new Finder(steps, criteria, part)),
    );
  }

  private mayHave = (listing: Listing, needle: Needle): boolean => this.proposed.get(needle)?.has(listing) ?? true;

  mayMatch = (listing: Listing): boolean =>
    this.criteria.every((group) => group.some((needle) => this.mayHave(listing, needle)));

  scoreOf = (listing: Listing): number =>
    [...this.proposed.values()].reduce((sum, best) => sum + (best?.get(listing)?.[0]?.score ?? 0), 0);

  private stepsWith(listing: Listing, needle: Needle): Document[] {
    const { steps, part } = this;
    if (!steps || !this.mayHave(listing, needle)) return [];
    const has = ({ kind, texts }: Document): boolean =>
      textsIn(part, kind, texts).some((text) => needle.find(text) >= 0);
    const best = this.proposed.get(needle)?.get(listing);
    const found = (best ?? [])
      .slice(0, EXCERPTS)
      .map((each) => steps.at(each))
      .filter(has);
    if (found.length || (best && best.length < EXCERPTS)) return found;
    for (const document of steps.of(listing)) if (has(document) && found.push(document) >= EXCERPTS) break;
    return found;
  }

  private excerptOf({ step, kind, texts }: Document, needle: Needle): object {
    const text = textsIn(this.part, kind, texts).find((each) => needle.find(each) >= 0) ?? '';
    return { step, kind, excerpt: around(text, needle.find(text)) };
  }

  find(listing: Listing): Found | null {
    const found: { needle: Needle; document: Document; place: number }[] = [];
    for (const group of this.criteria) {
      const own = group.flatMap((needle) =>
        this.stepsWith(listing, needle).map((document, place) => ({ needle, document, place })),
      );
      if (!own.length) return null;
      found.push(...own);
    }
    // Each needle's best step comes before any needle's second.
    const shown = found
      .toSorted((a, b) => a.place - b.place)
      .filter(({ document }, index, all) => all.findIndex((each) => each.document.step === document.step) === index);
    return {
      matched: [...new Set(found.map(({ needle }) => needle.text))],
      matches: shown.slice(0, EXCERPTS).map(({ document, needle }) => this.excerptOf(document, needle)),
    };
  }
}
