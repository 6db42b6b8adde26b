import {
  at,
  compaction,
  type Fields,
  fields,
  flatten,
  isoTime,
  MAX_AGENT_DEPTH,
  notice,
  records,
  type SessionBuilder,
  type SessionEvent,
  string,
  whole,
} from '@vibe-replay/model';
import { toolCall } from './calls.ts';
import type { Files } from './edits.ts';
import { askedCalls } from './pairing.ts';
import { openingEvents } from './prompt.ts';
import { isNested, type Piece, piecesOf } from './response.ts';

const STATE = { cancelled: 2, failed: 3 };
const EDITED_FILE = { kept: 1, undone: 2 };

/** The events of a response, with the calls of each sub-agent under the call that started it. */
function responseEvents(pieces: Piece[], files: Files, builder: SessionBuilder): SessionEvent[] {
  const main = { events: [] as SessionEvent[], depth: 0 };
  const agents = new Map<unknown, typeof main>();
  let latest = main;
  for (const piece of pieces) {
    if (piece.type !== 'call') {
      main.events.push({ type: piece.type, ...at(piece.id, null), text: piece.text.trim() });
      continue;
    }
    const call = toolCall(piece, files, builder);
    const thread = isNested(piece.part) ? (agents.get(piece.part.subAgentInvocationId) ?? latest) : main;
    thread.events.push(call);
    if (call.kind !== 'agent' || thread.depth >= MAX_AGENT_DEPTH) continue;
    latest = { events: call.events, depth: thread.depth + 1 };
    if (piece.part.toolCallId) agents.set(piece.part.toolCallId, latest);
  }
  return main.events;
}

/** What the user did to edited files since the turn before. */
function undoNotices(request: Fields, id: string, files: Files): SessionEvent[] {
  return records(request.editedFileEvents).flatMap(({ uri, eventKind }, index) => {
    const path = files.resolve(uri);
    if (eventKind !== EDITED_FILE.kept) files.forget(path);
    return eventKind === EDITED_FILE.undone
      ? notice(`${id}:undo${index}`, null, 'info', `The user undid the edits to ${path}`)
      : [];
  });
}

function closingNotices(request: Fields, id: string): SessionEvent[] {
  const state = fields(request.modelState).value;
  const { message, code } = fields(fields(request.result).errorDetails);
  if (state === STATE.cancelled || request.isCanceled === true || code === 'canceled')
    return [notice(`${id}:end`, null, 'interrupt', 'Interrupted by the user')];
  if (!message && state !== STATE.failed) return [];
  const [text, ...detail] = (string(message) ?? '').split('\n');
  return [notice(`${id}:end`, null, 'apiError', text || 'The request failed', detail.join('\n').trim())];
}

function compactions(metadata: Fields, id: string): SessionEvent[] {
  return records(metadata.summaries ?? [metadata.summary]).map(({ text }, index) =>
    compaction(`${id}:summary${index}`, null, string(text)),
  );
}

function endOf(request: Fields): string | null {
  const start = whole(request.timestamp);
  const elapsed = whole(fields(fields(request.result).timings).totalElapsed ?? request.elapsedMs);
  // The editor stamps a turn that it finds unfinished when it next opens the chat, so `completedAt` comes second.
  return isoTime(start && elapsed !== null ? start + elapsed : fields(request.modelState).completedAt);
}

/** One request and its response. Most steps between the two ends have no time, and take that of the step before. */
export function turnEvents(request: Fields, id: string, files: Files, builder: SessionBuilder): SessionEvent[] {
  const metadata = fields(fields(request.result).metadata);
  let time = isoTime(request.timestamp);
  const opening = [...undoNotices(request, id, files), ...openingEvents(request, id, time, builder)];
  const response = [
    ...responseEvents(piecesOf(id, records(request.response), askedCalls(metadata)), files, builder),
    ...closingNotices(request, id),
  ];
  const last = response.at(-1);
  if (last && last.type !== 'tool') last.time = endOf(request);
  const events = [...opening, ...response, ...compactions(metadata, id)];
  for (const event of flatten(events)) {
    if (event.time) time = event.time;
    else if (time) Object.assign(event, { time, timeInferred: true });
  }
  return events;
}
