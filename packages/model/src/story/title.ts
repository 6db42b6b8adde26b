import type { SessionEvent } from '../session/types.ts';
import { oneLine } from '../text/text.ts';

const TITLE_LENGTH = 100;

/** What the user asked for in this event. A slash command with arguments is a request too. */
export function requestOf(event: SessionEvent): string | null {
  if (event.type === 'prompt') return event.text.trim() || null;
  if (event.type !== 'command' || event.kind !== 'slash' || event.output !== null) return null;
  return /^\S+\s+\S/.test(event.text) ? event.text : null;
}

/**
 * The recorded title, else the first request, shortened. Readers leave an unrecorded title empty and this
 * runs after redaction, because half a secret no longer matches any rule.
 */
export function titleOf(session: { title: string; events: SessionEvent[] }): string {
  if (session.title.trim()) return session.title;
  const first = session.events.find(requestOf) ?? session.events.find((event) => event.type === 'command');
  return (first && 'text' in first && shortTitle(first.text)) || 'Untitled session';
}

export const shortTitle = (text: string): string => oneLine(text, TITLE_LENGTH);
