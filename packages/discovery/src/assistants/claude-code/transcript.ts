import { basename } from 'node:path';
import {
  type Fields,
  fields,
  isoTime,
  notice,
  type SessionBuilder,
  type SessionEvent,
  string,
} from '@vibe-replay/model';
import { readRecords } from '@vibe-replay/platform';
import type { Progress } from '../../kit/source.ts';
import type { AgentThread } from '../../kit/subagents.ts';
import { asText } from '../../kit/values.ts';
import { Header } from './header.ts';
import { LineEvents } from './line-events.ts';
import { isKnownType, isWholeRecord } from './records.ts';
import { Queue } from './said/queue.ts';
import { Calls } from './tools/calls.ts';
import type { FileContents } from './tools/file-contents.ts';
import { InlineAgents, type LineReader } from './tools/inline-agents.ts';
import { TaskList } from './tools/tasks.ts';
import { type NamedLeaf, Thread, type TreeNode, threadEvents } from './tree.ts';
import type { Messages } from './usage.ts';

/** What the files of one session share while they are read. */
export interface Reading {
  builder: SessionBuilder;
  progress: Progress;
  transcript: string;
  sessionFolder: string;
  /** The time of each line seen, by uuid. Side questions and compactions write lines again. */
  seen: Map<string, unknown>;
  /** The sub-agent that each call started, by call id. */
  agentIds: Map<string, string>;
  agentsWithFiles: Set<string>;
  taskSubjects: Map<string, string>;
  files: FileContents;
  messages: Messages;
  unknownTypes: Map<string, number>;
}

export interface Transcript {
  header: Header;
  events: SessionEvent[];
  /** Client 1.0 writes sub-agents into the session's own file. */
  sidechains: SessionEvent[][];
  inlineAgents: AgentThread[];
}

function roleOf(record: Fields, events: SessionEvent[]): TreeNode['role'] {
  if (record.type === 'assistant') return 'assistant';
  if (record.type !== 'user') return 'other';
  const [event] = events;
  return event?.type === 'command' || (event?.type === 'prompt' && !event.midTurn) ? 'typed' : 'user';
}

/** The client repeats the record, and a repetition does not undo a rewind. */
function namedLeaf(record: Fields, known: NamedLeaf | null, nodesBefore: number): NamedLeaf {
  const uuid = string(record.leafUuid) ?? '';
  if (known?.isExplicit && known.uuid === uuid && !record.explicit) return known;
  return { uuid, nodesBefore, isExplicit: record.explicit === true };
}

/** Reads one file: a session's own, or a sub-agent's. */
export function readTranscript(path: string, reading: Reading): Transcript {
  const { builder, sessionFolder, seen, agentIds, files, unknownTypes } = reading;
  const isSession = path === reading.transcript;
  const header = new Header(path);
  const newReader = (): LineReader => {
    const calls = new Calls({ builder, sessionFolder, files, tasks: new TaskList(reading.taskSubjects) }, agentIds);
    return { calls, lineEvents: new LineEvents(builder, calls, reading.messages) };
  };
  const { calls, lineEvents } = newReader();
  const inline = new InlineAgents(newReader);
  const main = new Thread();
  const sidechains: Thread[] = [];
  const sidechainOf = new Map<unknown, Thread>();
  const queue = new Queue();
  const links = new Set<string>();
  let leaf: NamedLeaf | null = null;
  let gapId = '';

  const threadFor = (record: Fields, uuid: string): Thread => {
    if (!isSession || !record.isSidechain) return main;
    let thread = sidechainOf.get(record.parentUuid) ?? (record.parentUuid ? sidechains.at(-1) : undefined);
    if (!thread) {
      thread = new Thread();
      sidechains.push(thread);
    }
    sidechainOf.set(uuid, thread);
    return thread;
  };

  /** For what has no place in the tree: it is shown after the line before it. */
  const addLoose = (uuid: string, events: SessionEvent[]): void => {
    main.add({ uuid, parentUuid: null, role: 'other', messageId: null, events });
  };

  const lineId = (line: number): string => (isSession ? `line${line}` : `${basename(path)}:${line}`);
  const onRead = (bytes: number): void => reading.progress.advance(bytes);
  for (const entry of readRecords(path, { isRecord: isWholeRecord, onRead })) {
    const { record, line } = entry;
    if (!record) {
      const damage = `Line ${line}${isSession ? '' : ` of ${basename(path)}`} ${entry.damage}.`;
      builder.warn(damage);
      if (entry.lost) builder.usageIsPartial = true;
      if (entry.lost && main.nodes.at(-1)?.uuid !== gapId) {
        gapId = `${lineId(line)}:gap`;
        addLoose(gapId, [notice(gapId, null, 'gap', damage)]);
      }
      continue;
    }
    const type = string(record.type) ?? 'untyped';
    // Over half of some files' lines only report progress. They pass the chain along, and can name a sub-agent.
    if (type === 'progress') {
      const { data, uuid, parentUuid, parentToolUseID } = record;
      const { agentId } = fields(data);
      if (typeof agentId === 'string') {
        agentIds.set(asText(parentToolUseID), agentId);
        if (isSession && !reading.agentsWithFiles.has(agentId)) inline.add(agentId, record, lineId(line));
      }
      if (typeof uuid === 'string')
        threadFor(record, uuid).add({
          uuid,
          parentUuid: string(parentUuid),
          role: 'other',
          messageId: null,
          events: null,
        });
      continue;
    }
    header.add(record);
    if (!isKnownType(type)) {
      unknownTypes.set(type, (unknownTypes.get(type) ?? 0) + 1);
      if (record.usage || fields(record.message).usage) builder.usageIsPartial = true;
    }
    if (type.startsWith('file-history')) files.addBackups(record, header.cwd);
    if (type === 'last-prompt') leaf = namedLeaf(record, leaf, main.nodes.length);
    if (type === 'queue-operation') {
      // A task's end is queued at once, and may never be delivered.
      calls.background.settle(string(record.content) ?? '');
      const events = queue.take(record, lineId(line));
      if (events.length) addLoose(lineId(line), events);
    }
    if (type === 'pr-link' && typeof record.prUrl === 'string' && !links.has(record.prUrl)) {
      links.add(record.prUrl);
      addLoose(lineId(line), [notice(lineId(line), isoTime(record.timestamp), 'info', `Pull request ${record.prUrl}`)]);
    }

    let uuid = string(record.uuid) ?? (type === 'user' || type === 'assistant' ? lineId(line) : null);
    if (uuid === null) continue;
    if (seen.has(uuid)) {
      if (seen.get(uuid) === record.timestamp || !isSession) continue;
      uuid = `${uuid}:${line}`;
    }
    seen.set(uuid, record.timestamp);
    const events = lineEvents.of(record, uuid);
    queue.see(record, events);
    threadFor(record, uuid).add({
      uuid,
      parentUuid: string(record.parentUuid) ?? string(record.logicalParentUuid),
      role: roleOf(record, events),
      messageId: type === 'assistant' ? (string(fields(record.message).id) ?? uuid) : null,
      events: events.length || type === 'user' ? events : null,
    });
  }
  calls.finish();
  queue.finish();
  return {
    header,
    events: threadEvents(main, leaf),
    sidechains: sidechains.map((thread) => threadEvents(thread, null)),
    inlineAgents: inline.finish(),
  };
}
