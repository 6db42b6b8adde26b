import { type Fields, fields, list, parseJson, records, string, strings } from '@vibe-replay/model';
import { openingTag, tagText } from '../../kit/tags.ts';
import { contentBlocks } from '../../kit/values.ts';
import { unescaped, withoutMarkup, withoutMentionLinks } from './markup.ts';

/** What a record in the user's role turns out to be. */
export type Said =
  | { is: 'prompt'; text: string; imageUrls: string[] }
  | { is: 'command'; kind: 'shell' | 'slash'; text: string; output: string | null }
  /** A `brief` can be a thread's request, a `turn` stands where a prompt would, and an `aside` comes at any time. */
  | { is: 'automated'; role: 'brief' | 'turn' | 'aside'; label: string; text: string; unprompted?: true }
  | { is: 'context'; project: string | null };

const INJECTED_TAGS = new Set(
  `environment_context user_instructions turn_aborted skill user_action recommended_plugins permissions
   INSTRUCTIONS ENVIRONMENT_CONTEXT`.split(/\s+/),
);
/** How the text opens that Codex sends for `/init`. */
const INIT_PROMPT = 'Generate a file named AGENTS.md that serves as a contributor guide for this repository.\n';
const REQUEST_HEADING = /^## My request(?: for Codex)?:\s*/m;

const isInjected = (text: string): boolean =>
  INJECTED_TAGS.has(openingTag(text)) || /^# AGENTS\.md instructions|^<\/?image(?: name=.*)?>$/.test(text);

/** The editor extension puts open files and selections before the user's words. */
function withoutEditorContext(text: string): string {
  const heading = /^\s*[#<]/.test(text) ? REQUEST_HEADING.exec(text) : null;
  return heading ? text.slice(heading.index + heading[0].length).trimEnd() : text;
}

/** What is inside the tag that a text opens with, whatever its attributes. */
const inside = (text: string): string => text.trim().replace(/^<[^>]*>|<\/[\w-]+>$/g, '');

function agentReport(json: string): string {
  const { status } = fields(parseJson(json));
  return withoutMarkup(string(status) ?? (strings(Object.values(fields(status))).join('\n') || json));
}

/** A message that Codex, a hook, an automation or another agent sent in the user's role. */
function automated(text: string): Said | null {
  const said = (role: 'brief' | 'turn' | 'aside', label: string, message: string) =>
    ({ is: 'automated', role, label, text: message.trim() }) as const;
  const unprompted = (...args: Parameters<typeof said>): Said => ({ ...said(...args), unprompted: true });
  const element = (name: string): string => unescaped(tagText(text, name) ?? inside(text));
  const tag = text.trimEnd().endsWith(`</${openingTag(text)}>`) ? openingTag(text) : '';
  if (tag === 'codex_delegation') return said('brief', 'Message from another thread', element('input'));
  if (tag === 'heartbeat')
    return unprompted('turn', `Automation ${tagText(text, 'automation_id') ?? ''}`.trim(), element('instructions'));
  if (tag === 'subagent_notification') return said('aside', 'Report from a sub-agent', agentReport(inside(text)));
  if (tag === 'hook_prompt') return unprompted('aside', 'Message from a hook', unescaped(inside(text)));
  const label = text.includes('<objective>') ? 'Reminder of the goal' : 'Message from Codex';
  if (tag === 'goal_context' || tag === 'codex_internal_context') return said('aside', label, element('objective'));
  const [heading, name] =
    /^Automation: (.+)\nAutomation ID: .*\n(?:(?:Automation memory|Last run): .*\n)*/.exec(text) ?? [];
  if (heading) return unprompted('turn', `Automation ${name}`, text.slice(heading.length));
  // What Codex sends when the user picks "implement" under a plan.
  if (/^Implement the plan\.$|^PLEASE IMPLEMENT THIS PLAN:\n/.test(text)) return said('turn', 'Plan approved', text);
  return null;
}

function classify(texts: string[], imageUrls: string[], injected: (text: string) => boolean): Said {
  const all = texts.join('\n');
  const tag = openingTag(all);
  if (tag === 'user_shell_command') {
    const output = (tagText(all, 'result') ?? '').replace(/^\s*Exit code.*\nDuration.*\nOutput:\n/, '').trimEnd();
    const command = tagText(all.split('<result>')[0] ?? '', 'command') ?? '';
    return { is: 'command', kind: 'shell', text: command.trim(), output };
  }
  if (all.startsWith(INIT_PROMPT)) return { is: 'command', kind: 'slash', text: '/init', output: null };
  const message = automated(all);
  if (message) return message;
  const typed = texts.filter((each) => !injected(each) && !automated(each));
  const text = withoutMentionLinks(withoutEditorContext(typed.join('\n')));
  if (text.trim() || imageUrls.length) return { is: 'prompt', text, imageUrls };
  const environment = tagText(all, 'environment_context') ?? '';
  return { is: 'context', project: /(?:<cwd>|Current working directory: )([^<\n]+)/.exec(environment)?.[1] ?? null };
}

export const textsOf = (content: unknown): string[] =>
  contentBlocks(content).flatMap((block) => string(block.text) ?? []);

export const imageUrlsOf = (content: unknown): string[] =>
  records(content).flatMap(
    (block) => string(block.image_url) ?? (block.type === 'image' ? string(block.data) : null) ?? [],
  );

/** Recent versions say of each block of a message where it came from. */
const kindsOf = (message: Fields): unknown[] =>
  list(fields(message.internal_chat_message_metadata_passthrough).content_item_kinds);

export const isMarkedAsTyped = (message: Fields): boolean => kindsOf(message).includes('user.text');

/** A message as the model saw it, or a `UserMessage` item. */
export function saidIn(message: Fields): Said {
  const kinds = kindsOf(message);
  const isForeign = kinds.length > 0 && !kinds.some((kind) => /^user\.|^unknown$/.test(string(kind) ?? ''));
  return classify(textsOf(message.content), imageUrlsOf(message.content), (text) => isForeign || isInjected(text));
}

/** A `user_message` event. */
export const saidInEvent = ({ message, images }: Fields): Said =>
  classify([string(message) ?? ''], strings(images), isInjected);
