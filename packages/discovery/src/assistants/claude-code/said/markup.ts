/** The client's wrapping around what was said, and how to take it off. */

import { openingTag } from '../../../kit/tags.ts';

/** The client escapes these three in a `!` command's output and, lately, in messages. Escaped text has no `<`. */
export const unescaped = (text: string): string =>
  text.includes('<') ? text : text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

/** Closes a plan that the user approved into a new session. */
const AFTER_PLAN = '\n\nIf you need specific details from before exiting plan mode';

/** What a person typed, pasted or attached, without the client's additions. */
export function typedText(text: string): string {
  if (text.startsWith('Implement the following plan:') && text.includes(AFTER_PLAN))
    return text.slice(0, text.lastIndexOf(AFTER_PLAN)).trimEnd();
  const [, files, afterFiles] = /^\s*<uploaded_files>([\s\S]*?)<\/uploaded_files>([\s\S]*)/.exec(text) ?? [];
  if (files !== undefined) {
    const paths = files.replace(/<file_uuid>[^<]*/g, '').split(/<\/?\w+>|\n/);
    const lines = paths.flatMap((path) => (path.trim() ? `[Attached: ${path.trim()}]` : []));
    return `${typedText(afterFiles ?? '').trim()}\n\n${lines.join('\n')}`.trim();
  }
  // Only the client repeats the id in the closing tag.
  if (!text.includes('</pasted_content id="')) return text;
  return text.replace(/<pasted_content id="[^"]*">\n?|\n?<\/pasted_content id="[^"]*">/g, '').trim();
}

const FROM_AGENT = 'Message from another agent';

/** Tags around a message that nobody typed in this session, and what to call it. */
const ENVELOPES = new Map([
  ['teammate-message', FROM_AGENT],
  ['cross-session-message', FROM_AGENT],
  ['agent-message', FROM_AGENT],
  ['channel', 'Channel message'],
  ['scheduled-task', 'Scheduled task'],
  ['tick', 'Scheduled task'],
]);

/** A teammate reports on the user's work. These are about something else. */
const UNPROMPTED = new Set(['cross-session-message', 'scheduled-task', 'tick']);

const SENDERS = new Map([
  ['peer', FROM_AGENT],
  ['coordinator', FROM_AGENT],
  ['task-notification', 'Background task'],
]);

const HOOK_OPENING = /^(\w+) hook (?:feedback|blocking error[^\n]*):\s*/;
const SKILL_OPENING = /^Base directory for this skill: .*\s*/;

export interface Automated {
  label: string;
  text: string;
  unprompted?: true;
}

/** The messages inside each tag of this name. What stands around them only tells the model how to react. */
function contentsOf(text: string, tag: string): string {
  const closed = text.split(`</${tag}>`).slice(0, -1);
  return closed
    .map((part) => unescaped(part.slice(part.indexOf('>', part.indexOf(`<${tag}`)) + 1).trim()))
    .join('\n\n');
}

/** A message whose own opening shows that it came from a hook, an automation or another agent. */
export function selfDeclared(text: string): Automated | null {
  const hook = HOOK_OPENING.exec(text);
  if (hook) return { label: `${hook[1]} hook`, text: text.slice(hook[0].length), unprompted: true };
  const tag = openingTag(text.replace(/^Another Claude session sent a message.*\n/, ''));
  const label = ENVELOPES.get(tag);
  if (!label || !text.includes(`</${tag}>`)) return null;
  return { label, text: contentsOf(text, tag), ...(UNPROMPTED.has(tag) && { unprompted: true }) };
}

/** Labels and unwraps a message that its record says nobody typed. */
export function automated(text: string, sender: string | null): Automated {
  if (sender === 'skill' || SKILL_OPENING.test(text)) return { label: 'Skill', text: text.replace(SKILL_OPENING, '') };
  const declared = selfDeclared(text) ?? selfDeclared(text.slice(text.indexOf('\n') + 1));
  return declared ?? { label: SENDERS.get(sender ?? '') ?? 'Added by the client', text };
}
