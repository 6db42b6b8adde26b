import { baseName, type SessionEvent } from '@vibe-replay/model';
import table from './languages.json' with { type: 'json' };

/** Each Shiki grammar that we ship, with the extensions, file names and fence labels that select it. */
const BY_ALIAS = new Map(
  Object.entries(table).flatMap(([language, aliases]) =>
    [language, ...aliases.split(' ')].map((alias) => [alias, language]),
  ),
);

export function languageOfFence(label: string): string | null {
  const word = /^\S*/.exec(label)?.[0] ?? '';
  // Some assistants label a fence with the path that the code comes from.
  return word ? languageOfPath(word) : null;
}

export function languageOfPath(path: string): string | null {
  const name = baseName(path).toLowerCase();
  return BY_ALIAS.get(name.slice(name.lastIndexOf('.') + 1) || '.') ?? null;
}

function fenceLanguages(markdown: string | null): (string | null)[] {
  return [...(markdown ?? '').matchAll(/(?:```|~~~) ?([\w.:/+#-]{1,200})/g)].map((match) =>
    languageOfFence(match[1] ?? ''),
  );
}

/** The languages in which the viewer will show some part of an event. */
export function languagesOf(event: SessionEvent): (string | null)[] {
  if (event.type === 'compaction') return fenceLanguages(event.summary);
  if (event.type === 'subagent') return fenceLanguages(event.brief);
  if (event.type !== 'tool') return 'text' in event ? fenceLanguages(event.text) : [];
  switch (event.kind) {
    case 'shell':
      return ['shellscript'];
    case 'read':
      return [languageOfPath(event.path)];
    case 'edit':
      return event.edits.map((edit) => languageOfPath(edit.path));
    case 'agent':
      return [event.brief, event.output].flatMap(fenceLanguages);
    case 'plan':
      return fenceLanguages(event.plan);
    case 'web':
      return fenceLanguages(event.output);
    case 'mcp':
    case 'other':
      return ['json'];
    default:
      return [];
  }
}
