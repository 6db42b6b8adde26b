import { type Fields, fields, string } from '@vibe-replay/model';
import { openingTag, tagText, withoutOuterTags } from '../../../kit/tags.ts';
import { contentBlocks } from '../../../kit/values.ts';
import { blockText, imageData, isResult } from '../records.ts';
import { type Automated, automated, selfDeclared, typedText, unescaped } from './markup.ts';

/** What a user line really is. Most were typed by nobody. */
export type UserText =
  | { is: 'prompt'; text: string; images: string[]; midTurn: boolean }
  | { is: 'command'; kind: 'slash' | 'shell'; text: string; images?: string[] }
  | { is: 'output' | 'summary' | 'notification' | 'memory'; text: string }
  | ({ is: 'automated'; mayExpandCommand?: boolean } & Automated)
  | { is: 'interrupt' };

const CONTEXT_TAGS = new Set([
  'system-reminder',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
  'local-command-caveat',
  'user-prompt-submit-hook',
]);

/** Client 2.0 starts agents with this prompt to fill its cache, whether or not a session follows. */
export const WARMUP = 'Warmup';

const SUMMARY_OPENING = 'This session is being continued from a previous conversation that ran out of context.';

const joined = (text: string, tags: string[]): string =>
  tags
    .map((tag) => tagText(text, tag))
    .filter(Boolean)
    .join('\n');

/** What the client tells the model about an image or a local command, such as `/context`. */
const ASIDE =
  /^(?:\[Image[: ][^\n]*\]\s*)+$|^Caveat: The messages below|^## Context Usage\n|^Unknown (?:skill|slash command): \S+$/;

function tagged(text: string): UserText | null {
  const tag = openingTag(text);
  if (!tag || !text.includes(`</${tag}>`)) return null;
  if (/^command-(?:name|message|args)$/.test(tag)) {
    const name = (tagText(text, 'command-name') ?? tagText(text, 'command-message') ?? '').trim().replace(/^\/?/, '/');
    return { is: 'command', kind: 'slash', text: `${name} ${typedText(tagText(text, 'command-args') ?? '')}`.trim() };
  }
  if (tag === 'bash-input') return { is: 'command', kind: 'shell', text: tagText(text, tag) ?? '' };
  if (/^bash-std(?:out|err)$/.test(tag)) {
    return { is: 'output', text: unescaped(joined(text, ['bash-stdout', 'bash-stderr'])) };
  }
  if (/^local-command-std(?:out|err)$/.test(tag)) {
    return { is: 'output', text: joined(text, ['local-command-stdout', 'local-command-stderr']) };
  }
  if (/^(?:task|bash|agent)-notification$/.test(tag)) return { is: 'notification', text };
  if (tag === 'user-memory-input') return { is: 'memory', text: tagText(text, tag) ?? '' };
  return null;
}

/** What follows the last of a command's own tags is typed text. */
function remainderOf(text: string): string {
  const ends = [...text.matchAll(/<\/(?:command-\w+|bash-\w+|local-command-\w+)>/g)].at(-1);
  return ends ? text.slice(ends.index + ends[0].length).trim() : '';
}

/** `sender` is `human`, another origin, or null where the client did not say. */
function classify(content: unknown, sender: string | null, midTurn: boolean): UserText[] {
  const blocks = contentBlocks(content);
  if (blocks.every(isResult)) return [];
  const said: UserText[] = [];
  const typed: string[] = [];
  for (const block of blocks) {
    const text = withoutOuterTags(blockText(block) ?? '', CONTEXT_TAGS);
    const special = tagged(text);
    // A person can paste any tag. Only a command is both theirs and tagged by the client.
    if (special && (sender !== 'human' || special.is === 'command')) {
      said.push(special);
      if (special.is === 'command' || special.is === 'output') typed.push(remainderOf(text));
    } else if (/^\[Request interrupted by user[\w ]*\]$/.test(text.trim())) said.push({ is: 'interrupt' });
    else if (text.startsWith(SUMMARY_OPENING) && sender !== 'human') said.push({ is: 'summary', text });
    else typed.push(text);
  }
  const text = typed.filter((part) => part.trim()).join('\n\n');
  const images = blocks.flatMap((block) => imageData(block) ?? []);
  const [first] = said;
  if (!text && first?.is === 'command') first.images = images;
  if (!text && (first || !images.length)) return said;
  const besideResult = blocks.some(isResult);
  if (sender ? sender !== 'human' : besideResult) {
    if (!text || ASIDE.test(text)) return said;
    return [...said, { is: 'automated', ...automated(text, sender), mayExpandCommand: sender === 'client' }];
  }
  const declared = sender ? null : selfDeclared(text);
  if (declared) return [...said, { is: 'automated', ...declared }];
  return [...said, { is: 'prompt', text: typedText(text), images, midTurn: midTurn || besideResult }];
}

function senderOf({ origin, isMeta, sourceToolUseID, promptSource }: Fields): string | null {
  const kind = string(fields(origin).kind);
  if (kind && kind !== 'human') return kind;
  if (isMeta) return sourceToolUseID ? 'skill' : 'client';
  return kind ?? (promptSource === 'system' ? 'system' : null);
}

/** The user's side of a record, apart from tool results. Listing and reading share this. */
export function userTextsOf(record: Fields): UserText[] {
  if (record.type === 'attachment') {
    // A prompt typed while a tool runs has no user line.
    const attachment = fields(record.attachment);
    if (attachment.type !== 'queued_command') return [];
    const mode = string(attachment.commandMode) ?? 'prompt';
    return classify(attachment.prompt, mode === 'prompt' ? senderOf(attachment) : mode, true);
  }
  if (record.type === 'system' && record.subtype === 'local_command') {
    const text = string(record.content) ?? '';
    const said = tagged(text) ?? (text.startsWith('/') ? ({ is: 'command', kind: 'slash', text } as const) : null);
    return said ? [said] : [];
  }
  if (record.type !== 'user' || record.carries) return [];
  const { content } = fields(record.message);
  if (!record.isCompactSummary) {
    const said = classify(content, senderOf(record), false);
    // A line for the model alone can repeat a command and its output.
    return record.isMeta ? said.filter(({ is }) => is === 'automated' || is === 'notification') : said;
  }
  return [{ is: 'summary', text: contentBlocks(content).map(blockText).join('\n') }];
}
