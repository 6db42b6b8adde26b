import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Fields, fields, isoTime, list, shortTitle, string } from '@vibe-replay/model';
import { readRecords, readSideJson, readText, refuseOversized } from '@vibe-replay/platform';
import { ancestorsOf, isAbsolute } from '../../../kit/places.ts';
import type { Chat, ChatReading, Conversation } from '../chat.ts';
import { isSubagentTranscript, isText, projectFolderOf, subagentTranscripts, transcriptId } from '../locate.ts';
import { slugOf } from '../places.ts';
import { folderOf, pathOf } from '../tools/tools.ts';
import { userTextOf } from '../user-text.ts';
import { blocksOf, type Message, messageEvents, textOf } from './messages.ts';
import { textMessages } from './text-transcript.ts';

const isRecord = (value: Fields): boolean => ('role' in value && 'message' in value) || value.type === 'turn_ended';

function* messagesOf(path: string, prefix = ''): Generator<Message> {
  refuseOversized(path);
  if (isText(path)) {
    for (const message of textMessages(readText(path))) yield { ...message, id: prefix + message.id };
    return;
  }
  let count = 0;
  for (const entry of readRecords(path, { isRecord })) {
    const id = `${prefix}message${++count}`;
    yield entry.record
      ? { id, value: entry.record }
      : { id, gap: `Line ${entry.line} of ${basename(path)} ${entry.damage}.` };
  }
}

export const transcriptMessages = (path: string): Fields[] =>
  [...messagesOf(path)].flatMap((message) => ('value' in message ? [message.value] : []));

function pathsIn(message: Fields): string[] {
  return blocksOf(message)
    .map((block) => fields(block.input))
    .flatMap((args) => [
      pathOf(args),
      folderOf(args),
      string(list(args.paths)[0]) ?? '',
      /^cd "?([^"\s]+)/.exec(string(args.command) ?? '')?.[1] ?? '',
    ])
    .filter(isAbsolute);
}

/** Null for a transcript with no message. Its id is only in its name. */
export function describeTranscript(path: string): Chat | null {
  const folder = projectFolderOf(path);
  const slug = folder && basename(folder).toLowerCase();
  let project = folder && string(readSideJson(join(folder, '.workspace-trusted')).workspacePath);
  let title: string | null = null;
  let time: string | null = null;
  for (const message of messagesOf(path)) {
    if (!('value' in message) || !message.value.role) continue;
    const said = message.value.role === 'user' ? userTextOf(textOf(message.value)) : null;
    title ||= said && !said.injected ? shortTitle(said.text) : '';
    time = said?.time ?? time;
    if (slug)
      project ??=
        pathsIn(message.value)
          .flatMap(ancestorsOf)
          .find((each) => slugOf(each) === slug) ?? null;
  }
  if (title === null) return null;
  // A copy has a new file time, so a time in the text is the better one.
  return {
    layer: 'transcript',
    path,
    id: transcriptId(path),
    title,
    project,
    children: subagentTranscripts(path).map(transcriptId),
    isChild: isSubagentTranscript(path),
    updatedAt: time ?? isoTime(statSync(path).mtimeMs),
  };
}

export function subagentThreads(path: string, reading: ChatReading): Conversation['threads'] {
  return subagentTranscripts(path).map((file) => {
    const agentId = transcriptId(file);
    return { agentId, callId: null, task: null, events: messageEvents([...messagesOf(file, `${agentId}:`)], reading) };
  });
}

export function readTranscript({ path, copiedTurns }: Chat, reading: ChatReading): Conversation {
  if (isText(path)) reading.builder.note('A text transcript does not mark where reasoning ends, so that was inferred.');
  const events = messageEvents([...messagesOf(path)], reading, copiedTurns);
  return { events, threads: [], title: '', branch: null, startedAt: null };
}
