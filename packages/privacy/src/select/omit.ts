import type { JsonObject, SessionEvent, ToolCall } from '@vibe-replay/model';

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

function withoutFileContents(call: ToolCall): ToolCall {
  if (call.kind === 'read' || call.kind === 'search') return withoutOutput(call);
  if (call.kind !== 'edit') return call;
  const edits = call.edits.map((edit) => ({ ...edit, hunks: [] }));
  return { ...withoutEditText(call), edits, outputNote: 'The text of this edit was left out.' };
}

/** One event without these kinds of content. Thinking and images are removed by the caller. */
export function omitFrom(event: SessionEvent, omit: Omission[]): SessionEvent {
  const lean = event.type === 'tool' && omit.includes('file-contents') ? withoutFileContents(event) : event;
  if (!omit.includes('tool-output')) return lean;
  if (lean.type === 'command') return { ...lean, output: lean.output && '[left out]' };
  if (lean.type === 'notice') return { ...lean, detail: null };
  if (lean.type !== 'tool') return lean;
  return withoutOutput(lean.kind === 'web' ? { ...lean, links: [] } : lean);
}
