import { basename, parse } from 'node:path';
import { type Session, SessionBuilder, string } from '@vibe-replay/model';
import { causeOf } from '@vibe-replay/platform';
import { originalIn } from '../../kit/conversation/marks.ts';
import { descriptionOf } from '../../kit/file-source.ts';
import { startReading } from '../../kit/log.ts';
import { type Description, NO_PROGRESS, type Progress } from '../../kit/source.ts';
import { attachAgents } from '../../kit/subagents.ts';
import { agentFilesOf, chatFilesOf } from './locate.ts';
import { type Log, readLog } from './log.ts';
import { eventsOf, type Reading } from './messages.ts';
import { IDENTITY } from './places.ts';
import { projectOf } from './project.ts';

const isAgent = (log: Log): boolean => log.header.kind === 'subagent';

function read(main: string, agentFiles: string[], progress: Progress): { session: Session; first: Log } {
  const builder = new SessionBuilder();
  const laterFiles = chatFilesOf(main).filter((path) => path !== main);
  startReading(progress, [main, ...laterFiles, ...agentFiles]);
  const readSide = (path: string): Log[] => {
    try {
      return [readLog(path, builder, progress)];
    } catch (error) {
      builder.warn(`${basename(path)} could not be read: ${causeOf(error)}.`);
      return [];
    }
  };
  const first = readLog(main, builder, progress);
  const later = laterFiles.flatMap(readSide);
  const chats = [first, ...later.filter((log) => !isAgent(log))];
  const id = string(first.header.sessionId) || parse(main).name;
  const project = projectOf(main, first);
  const reading: Reading = { builder, project, sessionId: id, seen: new Set(), agentIds: new Map() };
  const events = chats.flatMap((log) => eventsOf(log.entries, reading));
  const threads = [...later.filter(isAgent), ...agentFiles.flatMap(readSide)].map(({ header, entries }, index) => {
    const agentId = string(header.sessionId);
    const scoped = entries.map((entry) => ({ ...entry, id: `${agentId ?? index}:${entry.id}` }));
    return { agentId, callId: null, task: null, events: eventsOf(scoped, reading) };
  });
  attachAgents(events, threads, (call) => reading.agentIds.get(call.id), builder);
  const title = chats.map((log) => string(log.header.summary)).findLast(Boolean) ?? '';
  return { session: builder.finish({ id, ...IDENTITY, title, project }, events), first };
}

export const readSession = (main: string, progress: Progress): Session =>
  read(main, agentFilesOf(main), progress).session;

export function describe(main: string): Description | null {
  const { session, first } = read(main, [], NO_PROGRESS);
  const copyOf = originalIn(first.header);
  // Starting the client and leaving it again writes a file of notices.
  if (isAgent(first) || (!copyOf && session.events.every(({ type }) => type === 'notice'))) return null;
  return { ...descriptionOf(session), copyOf };
}
