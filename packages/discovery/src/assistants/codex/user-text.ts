import { type Fields, fields, list, records, string, strings } from '@vibe-replay/model';
import { openingTag, tagText } from '../../kit/tags.ts';

/** What a record in the user's role turns out to be. */
export type Said =
  | { is: 'prompt'; text: string; imageUrls: string[] }
  | { is: 'shell'; text: string; output: string }
  | { is: 'notice'; label: string; text: string }
  | { is: 'context'; project: string | null };

const INJECTED_TAGS = new Set(
  `environment_context user_instructions turn_aborted skill user_action subagent_notification hook_prompt goal_context
   codex_internal_context recommended_plugins permissions INSTRUCTIONS ENVIRONMENT_CONTEXT`.split(/\s+/),
);
const REQUEST_HEADING = /^## My request(?: for Codex)?:\s*/m;

const isInjected = (text: string): boolean =>
  INJECTED_TAGS.has(openingTag(text)) || /^# AGENTS\.md instructions|^<\/?image(?: name=.*)?>$/.test(text);

/** The editor extension puts open files and selections before the user's words. */
function withoutEditorContext(text: string): string {
  const heading = /^\s*[#<]/.test(text) ? REQUEST_HEADING.exec(text) : null;
  return heading ? text.slice(heading.index + heading[0].length).trimEnd() : text;
}

function classify(texts: string[], imageUrls: string[], injected: (text: string) => boolean): Said {
  const all = texts.join('\n');
  const tag = openingTag(all);
  if (tag === 'user_shell_command') {
    const output = (tagText(all, 'result') ?? '').replace(/^\s*Exit code.*\nDuration.*\nOutput:\n/, '').trimEnd();
    return { is: 'shell', text: (tagText(all.split('<result>')[0] ?? '', 'command') ?? '').trim(), output };
  }
  if (tag === 'codex_delegation')
    return { is: 'notice', label: 'Message from another thread', text: tagText(all, 'input') ?? all };
  const text = withoutEditorContext(texts.filter((each) => !injected(each)).join('\n'));
  if (text.trim() || imageUrls.length) return { is: 'prompt', text, imageUrls };
  const environment = tagText(all, 'environment_context') ?? '';
  return { is: 'context', project: /(?:<cwd>|Current working directory: )([^<\n]+)/.exec(environment)?.[1] ?? null };
}

export const textsOf = (content: unknown): string[] =>
  typeof content === 'string' ? [content] : records(content).flatMap((block) => string(block.text) ?? []);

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
