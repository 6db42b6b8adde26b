import {
  compaction,
  type Fields,
  fields,
  isoTime,
  notice,
  type Session,
  SessionBuilder,
  type SessionEvent,
  string,
  whole,
} from '@vibe-replay/model';
import { checkVersion, recordsIn, refuseUnread } from '../../kit/log.ts';
import type { Identity, Progress } from '../../kit/source.ts';
import { text } from '../../kit/values.ts';
import { WholeReads } from '../../kit/whole-reads.ts';
import { isHeader } from './locate.ts';
import { Conversation, extensionEvents } from './messages.ts';
import type { CallContext } from './tools.ts';
import { Tree } from './tree.ts';
import { Requests } from './usage.ts';

const NEWEST_VERSION = 3;
/** Entries that hold no part of the conversation. */
const BOOKKEEPING = new Set(['model_change', 'thinking_level_change', 'label', 'session_info', 'custom']);

const isEntry = ({ type, timestamp }: Fields): boolean => typeof type === 'string' && timestamp !== undefined;

/** A session's file is named `TIME_ID.jsonl`. */
const idInName = (path: string): string => path.replace(/^.*[\\/](?:\d{4}-[^_]*_)?|\.jsonl$/g, '');

function summaryEvent(id: string, time: string | null, entry: Fields): SessionEvent {
  if (entry.type === 'branch_summary')
    return notice(id, time, 'automated', 'Summary of an abandoned branch', text(entry.summary));
  return { ...compaction(id, time, string(entry.summary)), tokensBefore: whole(entry.tokensBefore) };
}

export function readSession(path: string, progress: Progress, identity: Identity): Session {
  const builder = new SessionBuilder();
  const context: CallContext = { builder, project: null, reads: new WholeReads() };
  const requests = new Requests(builder);
  const conversation = new Conversation(context, requests);
  const tree = new Tree();
  let header: Fields = {};
  let title = '';
  let model: unknown;

  function eventsOf(id: string, entry: Fields): SessionEvent[] {
    const time = isoTime(entry.timestamp);
    model = entry.modelId ?? fields(entry.message).model ?? model;
    switch (entry.type) {
      case 'message':
        return conversation.eventsOf(id, time, fields(entry.message));
      case 'custom_message':
        return extensionEvents(id, time, entry);
      case 'compaction':
      case 'branch_summary': {
        const event = summaryEvent(id, time, entry);
        if (!requests.add(id, time, { model, ...entry }, event)) builder.usageIsPartial = true;
        return [event];
      }
      default:
        if (BOOKKEEPING.has(text(entry.type))) return [];
        builder.note(`Entries of the unknown type "${text(entry.type)}" were skipped.`);
        builder.usageIsPartial = true;
        return [];
    }
  }

  for (const { line, record } of recordsIn(path, isEntry, builder, progress)) {
    if (isHeader(record)) {
      header = record;
      context.project = string(header.cwd) || null;
      checkVersion(header.version, NEWEST_VERSION, builder);
      continue;
    }
    if (record.type === 'session_info') title = text(record.name);
    const id = string(record.id) || `line${line}`;
    if (!tree.has(id)) tree.add(id, record.parentId, eventsOf(id, record));
  }

  const events = tree.events();
  // A fork opens with copies, which are older than it. A session that was only started from another has none.
  const original = string(header.parentSession ?? header.branchedFrom);
  const hasCopies = (events[0]?.time ?? '') < (isoTime(header.timestamp) ?? '');
  const forkOf = original && hasCopies ? idInName(original) : null;
  const id = string(header.id) || idInName(path);
  const facts = { id, ...identity, title, project: context.project, forkOf, reportedCostUsd: requests.costUsd };
  return refuseUnread(builder.finish(facts, events), path);
}
