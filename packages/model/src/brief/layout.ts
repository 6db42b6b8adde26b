import { formatNumber } from '../text/format.ts';

export const BRIEF_LENGTH = 12_000;

export interface Item {
  text: string;
  /** Stands for `text` where there is room to spare. */
  fuller?: string;
  /** Where not all fit, the highest are kept. Among equals, the first are. */
  priority?: number;
}

/** In the order in which they are written, and in which they get the room that others leave, each up to `most`. */
const SECTIONS = {
  goal: { title: 'Goal', share: 2200, most: 3000 },
  comments: { title: 'Unanswered review comments', share: 1500, most: BRIEF_LENGTH },
  open: { title: 'Still open', share: 1200, most: 3000 },
  reply: { title: 'Last reply', share: 1500, most: 3000 },
  decisions: { title: 'Decisions and corrections', share: 1200, most: 3000 },
  delivered: { title: 'Delivered', share: 700, most: 1600 },
  files: { title: 'Changed files', share: 500, most: 1200 },
  checks: { title: 'Last checks', share: 500, most: 1000 },
  more: { title: 'Read more', share: 600, most: 1500 },
};

export type SectionName = keyof typeof SECTIONS;

const NAMES = Object.keys(SECTIONS) as SectionName[];
/** For a section's heading, and its line about what did not fit. */
const FRAME_LENGTH = 70;

/** Each section first takes what fits in its share, and then of what is left. An empty one is not written. */
export function layOut(opening: string, sections: Partial<Record<SectionName, Item[]>>): string {
  const filled = NAMES.flatMap((name) => {
    const items = sections[name] ?? [];
    return items.length ? { ...SECTIONS[name], items, kept: new Map<Item, string>(), used: 0 } : [];
  });
  let room = BRIEF_LENGTH - opening.length - filled.length * FRAME_LENGTH;
  for (const limit of ['share', 'most'] as const) {
    for (const section of filled) {
      for (const item of section.items.toSorted((a, b) => (b.priority ?? 0) - (a.priority ?? 0))) {
        if (section.kept.has(item)) continue;
        const length = item.text.length + 1;
        if (length > room || section.used + length > section[limit]) break;
        section.kept.set(item, item.text);
        section.used += length;
        room -= length;
      }
    }
  }
  for (const { kept } of filled) {
    for (const [item, text] of kept) {
      const { fuller = text } = item;
      if (fuller.length - text.length > room) continue;
      kept.set(item, fuller);
      room -= fuller.length - text.length;
    }
  }
  const written = filled.map(({ title, items, kept }) => {
    const lines = items.flatMap((item) => kept.get(item) ?? []);
    if (kept.size < items.length) lines.push(`(${formatNumber(items.length - kept.size)} more did not fit.)`);
    return `## ${title}\n${lines.join('\n')}`;
  });
  return `${[opening, ...written].join('\n\n')}\n`;
}
