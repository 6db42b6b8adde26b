import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { baseName, type Fields, formatBytes, string, type ToolCall } from '@vibe-replay/model';
import { MAX_LINE_BYTES, readText } from '@vibe-replay/platform';
import { openingTag, tagText } from '../../../kit/tags.ts';

function readSideFile(path: string): { text: string } | { problem: string } {
  try {
    // Not through a link: a session from someone else must not pull this machine's files into a replay.
    const stat = lstatSync(path);
    if (!stat.isFile()) return { problem: 'is not a regular file' };
    if (stat.size > MAX_LINE_BYTES) return { problem: `is over the limit of ${formatBytes(MAX_LINE_BYTES)}` };
    return { text: readText(path) };
  } catch {
    return { problem: 'is gone' };
  }
}

/** Replaces the preview of an oversized result with the whole of it, from the session's own folder. */
export function restoreSideOutput(call: ToolCall, structured: Fields, sessionFolder: string): void {
  if (!call.output || openingTag(call.output) !== 'persisted-output') return;
  const note = tagText(call.output, 'persisted-output') ?? call.output;
  const saved = string(structured.persistedOutputPath) ?? /saved to: (.+)/.exec(note)?.[1] ?? '';
  const side = readSideFile(join(sessionFolder, 'tool-results', baseName(saved.trim())));
  if ('text' in side) {
    call.output = side.text;
    return;
  }
  const preview = /Preview \(.*\):\n([\s\S]*)/.exec(note)?.[1] ?? note;
  const kept = string(structured.stdout) ?? '';
  call.output = kept.length > preview.length ? kept : preview;
  call.outputNote = `A preview: the file with the full output ${side.problem}.`;
}
