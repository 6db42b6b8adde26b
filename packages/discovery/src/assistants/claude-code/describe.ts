import { statSync } from 'node:fs';
import {
  type Fields,
  fields,
  isoTime,
  namesSession,
  parseJson,
  string,
  titleFrom,
  withoutWorktree,
} from '@vibe-replay/model';
import { decode, readLines, readRecords } from '@vibe-replay/platform';
import type { Description } from '../../kit/source.ts';
import { Header, type LeafTitle, titleByLeaf } from './header.ts';
import { isAgentFile, isSideRequest } from './locate.ts';
import { isMessage, isWholeRecord } from './records.ts';
import { userTextsOf, WARMUP } from './said/user-text.ts';

const MAX_TITLE_LINE_BYTES = 4096;
const TITLE_RECORD = /"type": ?"(?:custom-title|ai-title|summary|relocated)"/;
const TAIL_BYTES = 64 * 1024;

function* recordsOf(path: string, start = 0): Generator<Fields> {
  for (const { record } of readRecords(path, { isRecord: isWholeRecord, start })) if (record) yield record;
}

/** Reads as far as the first request that can be a title. Null if the file holds no conversation of its own. */
function openingRequests(path: string, header: Header): string[] | null {
  const requests: string[] = [];
  let firstCommand: string | null = null;
  let command = '';
  for (const record of recordsOf(path)) {
    if (!isMessage(record) || (record.isSidechain && !isAgentFile(path))) continue;
    header.add(record);
    const said = userTextsOf(record).at(-1);
    const isPrompt = said?.is === 'prompt' || (said?.is === 'automated' && isAgentFile(path));
    const isAnswered = record.type === 'assistant' && /^\/\S+\s+\S/.test(command);
    const request = isPrompt ? said.text.trim() : isAnswered ? command : '';
    if (request) requests.push(request);
    if (request && namesSession(request)) break;
    if (isAnswered) command = '';
    if (said && said.is !== 'automated') command = said.is === 'command' ? said.text : '';
    firstCommand ||= command;
  }
  return requests.length ? requests : firstCommand === null ? null : [firstCommand];
}

/** A title, or a move to another folder, can be anywhere in the file, but only short lines need be looked at. */
function addTitles(path: string, header: Header): void {
  for (const line of readLines(path)) {
    const maybe = line && line.length < MAX_TITLE_LINE_BYTES && TITLE_RECORD.test(line.toString('latin1', 0, 120));
    if (maybe) header.add(fields(parseJson(decode(line))));
  }
}

function* uuidsOf(path: string): Generator<string> {
  for (const line of readLines(path)) {
    for (const [, uuid] of line?.toString('latin1').matchAll(/"uuid": ?"([^"]+)"/g) ?? []) yield uuid ?? '';
  }
}

function lastActivity(path: string, header: Header): string | null {
  const { size, mtimeMs } = statSync(path);
  for (let length = TAIL_BYTES; ; length *= 8) {
    const messages = [...recordsOf(path, Math.max(0, size - length))].filter(isMessage);
    header.sessionId = string(messages.at(-1)?.sessionId) ?? header.sessionId;
    const time = messages
      .flatMap((record) => isoTime(record.timestamp) ?? [])
      .sort()
      .at(-1);
    if (time || messages.length || length >= size) return time ?? isoTime(mtimeMs);
  }
}

/** Describes a transcript without building its events. Null if it is not a session. */
export function describe(path: string, folderTitles: () => LeafTitle[]): Description | null {
  const header = new Header(path);
  const requests = openingRequests(path, header);
  if (!requests || isSideRequest(path) || (isAgentFile(path) && requests[0] === WARMUP)) return null;
  addTitles(path, header);
  const updatedAt = lastActivity(path, header);
  const title = header.title ?? titleByLeaf([...folderTitles(), ...header.leafTitles], uuidsOf(path));
  return {
    id: header.id,
    title: titleFrom(title ?? '', requests),
    project: header.cwd && withoutWorktree(header.cwd),
    updatedAt,
    copyOf: header.copyOf,
  };
}
