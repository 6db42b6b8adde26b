import type { Command, Json, JsonObject, Session, SessionEvent, ToolCall, ToolOf } from '@vibe-replay/model';
import { rewriteStrings } from '../redact/strings.ts';
import { withoutInlineImages } from './inline-images.ts';
import { withoutWrittenText } from './written-text.ts';

export const OMISSIONS = ['thinking', 'tool-output', 'images', 'file-contents'] as const;
export type Omission = (typeof OMISSIONS)[number];

export const OMISSION_NOTES: Record<Omission, string> = {
  thinking: 'Thinking was left out.',
  'tool-output': 'Tool output was left out.',
  images: 'Images were left out.',
  'file-contents': 'File contents were left out.',
};

const withoutOutput = (call: ToolCall): ToolCall =>
  call.output || call.images.length
    ? { ...call, output: null, images: [], outputNote: 'The output was left out.' }
    : call;

/** An edit's own arguments repeat its text under names that differ by assistant, so only its paths are kept. */
export function withoutEditText<Call extends ToolCall & { kind: 'edit' }>(call: Call): Call {
  const paths = new Set<unknown>(call.edits.map(({ path }) => path));
  const input: JsonObject = Object.fromEntries(Object.entries(call.input).filter(([, value]) => paths.has(value)));
  // A result can quote the file around the edit, and a failure the text that was sought.
  if (call.outcome === 'failed') return { ...call, input, output: null, outputNote: 'The error was left out.' };
  return { ...call, input, output: call.outcome === 'rejected' ? call.output : null };
}

/** The names of arguments that say which file or tool is meant. */
const NAMING = /(?:paths?|file_?names?|directory|(?:^|_)(?:cwd|dir|server|tool)(?:_?name)?)$/i;

const isName = (value: Json): boolean =>
  Array.isArray(value) ? value.every(isName) : typeof value === 'string' && /^(?!data:).{0,300}$/.test(value);

/** Nothing tells what an unknown tool's arguments and result hold, so only what names a file or a tool is kept. */
function withoutUnknownText(call: ToolCall): ToolCall {
  const entries = Object.entries(call.input).map(([name, value]) => [
    name,
    NAMING.test(name) && isName(value) ? value : '[left out]',
  ]);
  return { ...withoutOutput(call), input: Object.fromEntries(entries) };
}

const isUnknown = (call: ToolCall): boolean => call.kind === 'mcp' || call.kind === 'other';

function withoutShellText(event: Command | ToolOf<'shell'>): SessionEvent {
  const whole = event.type === 'tool' ? event.command : event.text;
  const text = withoutWrittenText(whole, !!event.edits);
  const lean = { ...event, ...(event.edits && { edits: event.edits.map((edit) => ({ ...edit, hunks: [] })) }) };
  if (text === whole) return lean;
  // `tee` prints what it writes.
  const output = /\btee\b/i.test(whole) ? event.output && '[left out]' : event.output;
  if (lean.type === 'command') return { ...lean, text, output };
  return { ...lean, input: withoutUnknownText(lean).input, command: text, output };
}

function withoutFileContents(event: SessionEvent): SessionEvent {
  // A notice's detail can be an attached file, the user's change to an edit, or a result whose call is lost.
  if (event.type === 'notice') return { ...event, detail: null };
  if ((event.type === 'command' || event.type === 'tool') && event.kind === 'shell') return withoutShellText(event);
  if (event.type !== 'tool') return event;
  if (isUnknown(event)) return withoutUnknownText(event);
  if (event.kind === 'read' || event.kind === 'search') return withoutOutput(event);
  if (event.kind === 'web' && /\bfile:/i.test(event.target)) return withoutOutput(event);
  if (event.kind !== 'edit') return event;
  const edits = event.edits.map((edit) => ({ ...edit, hunks: [] }));
  return { ...withoutEditText(event), edits, images: [], outputNote: 'The text of this edit was left out.' };
}

function withoutToolOutput(event: SessionEvent): SessionEvent {
  if (event.type === 'command') return { ...event, output: event.output && '[left out]' };
  if (event.type === 'notice') return { ...event, detail: null };
  if (event.type !== 'tool') return event;
  return withoutOutput(event.kind === 'web' ? { ...event, links: [] } : event);
}

/** Some models think between tags in their reply, which may be cut off before the closing one. */
const withoutThinkTags = (text: string): string =>
  text.replace(/(?<=^|\n)<(think|thinking|thought)>[\s\S]*?(?:<\/\1>|$)/g, '[thinking left out]');

function withoutThoughts(event: SessionEvent): SessionEvent {
  if (event.type === 'reply') return { ...event, text: withoutThinkTags(event.text) };
  if (event.type === 'compaction') return { ...event, summary: event.summary && withoutThinkTags(event.summary) };
  if (event.type === 'notice') return { ...event, detail: event.detail && withoutThinkTags(event.detail) };
  if (event.type !== 'tool') return event;
  if (event.kind === 'agent') return { ...event, output: event.output && withoutThinkTags(event.output) };
  const isForThinking = /think(?:ing)?(?:_?tools?)?$/i.test(event.name) || 'thought' in event.input;
  return isUnknown(event) && isForThinking ? withoutUnknownText(event) : event;
}

/** One event without these kinds of content. Thinking events and images are removed by the caller. */
export function omitFrom(event: SessionEvent, omit: Omission[]): SessionEvent {
  let lean = event;
  if (omit.includes('thinking')) lean = withoutThoughts(lean);
  if (omit.includes('file-contents')) lean = withoutFileContents(lean);
  return omit.includes('tool-output') ? withoutToolOutput(lean) : lean;
}

/** A session without the images that its texts spell out. A file that held one is no longer whole, nor its diff exact. */
export function withoutImagesInText(session: Session): Session {
  const lean = rewriteStrings(session, withoutInlineImages);
  const changes = lean.changes.map((change, index) => {
    const whole = session.changes[index];
    if (change === whole) return change;
    return { ...change, versions: null, trimmed: change.trimmed || change.hunks !== whole?.hunks };
  });
  return { ...lean, changes };
}
