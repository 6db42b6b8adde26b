import type { Listing } from '@vibe-replay/discovery';
import { code, inert, singleLine } from '@vibe-replay/export/markdown-text';
import type { Lesson } from '@vibe-replay/history';
import { grouped, plural } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { disclose } from '@vibe-replay/privacy';
import { loadAll } from './prepare.ts';

/** Masks a session's quotations for other people. Only the whole session shows whose home and login they hold. */
async function shared(quotes: string[], listing: Listing, host: Host): Promise<Map<string, string>> {
  const { sessions, policy } = await loadAll([listing], host, { audience: 'others' });
  const [masked] = disclose(
    sessions.map((session) => ({ ...session, models: quotes })),
    policy,
  );
  return new Map(quotes.map((quote, index) => [quote, masked?.models[index] ?? '']));
}

function lineOf(
  { kind, text, command, fix, outsideSandbox, sessions }: Lesson,
  mask: (quote: string) => string,
): string {
  const count = plural(sessions, 'session');
  if (kind === 'correction') return `- “${inert(singleLine(mask(text)))}” (the user, in ${count})`;
  const failed = `${command ? code(mask(command)) : 'A command'} failed with ${code(mask(text))} (seen in ${count}).`;
  return `- ${failed}${fix ? ` What then worked${outsideSandbox ? ', outside the sandbox' : ''}: ${code(mask(fix))}` : ''}`;
}

/** Lines for an AGENTS.md, which other people will read. They only quote, and state no rule. */
export async function lessonsMarkdown(lessons: Lesson[], host: Host): Promise<string> {
  const lines = new Map<Lesson, string>();
  for (const [listing, own] of grouped(lessons, ({ examples }) => examples[0].listing)) {
    const quotes = own.flatMap(({ text, command, fix }) => [text, command ?? '', fix ?? '']);
    const masked = await shared(quotes, listing, host);
    for (const lesson of own)
      lines.set(
        lesson,
        lineOf(lesson, (quote) => masked.get(quote) ?? ''),
      );
  }
  return lessons.map((lesson) => lines.get(lesson)).join('\n');
}
