import {
  type Fields,
  fields,
  isoTime,
  parseJson,
  type Session,
  SessionBuilder,
  type SessionEvent,
  string,
} from '@vibe-replay/model';
import { headOf } from '@vibe-replay/platform';
import { abandonFrom } from '../../kit/events.ts';
import { checkVersion, recordsIn, refuseUnread } from '../../kit/log.ts';
import type { Identity, Progress } from '../../kit/source.ts';
import { type AgentThread, attachAgents } from '../../kit/subagents.ts';
import { text } from '../../kit/values.ts';
import { Calls } from './calls.ts';
import { eventsOf, type Logged, type Reading } from './events.ts';
import { idInPath, isEvent, workspaceFileOf } from './locate.ts';
import { Requests } from './usage.ts';

const NEWEST_VERSION = 1;

type Header = Pick<Session, 'id' | 'title' | 'project' | 'remote' | 'branch'>;

/** The client records a remote's host and path, and no login. */
function remoteOf({ repository, repositoryHost, hostType }: Fields): string | null {
  const host = string(repositoryHost) ?? (hostType === 'github' ? 'github.com' : '');
  const path = hostType === 'ado' ? text(repository).replace(/\/(?=[^/]*$)/, '/_git/') : text(repository);
  return /^[\w.-]+(?::\d+)?$/.test(host) && /^[^@:?#]+$/.test(path) ? `https://${host}/${path}` : null;
}

/** Until a session is named, its name is the start of its first prompt, which may have been cut inside a secret. */
function titleBeside(main: string, events: SessionEvent[]): string {
  const yaml = headOf(workspaceFileOf(main));
  const value = (/^name: +([^|>\s].*)/m.exec(yaml) ?? /^summary: +([^|>\s].*)/m.exec(yaml))?.[1]?.trim() ?? '';
  const title = string(parseJson(value)) ?? /^'(.*)'$/.exec(value)?.[1]?.replaceAll("''", "'") ?? value;
  const letters = (words: string): string => words.replace(/[^\p{L}\p{N}]/gu, '');
  const request = events.find((event) => event.type === 'prompt');
  return letters(request?.text ?? '').startsWith(letters(title)) ? '' : title;
}

/** Takes what a line says about the session as a whole. */
function takeFacts({ type, id, time, data }: Logged, header: Header, reading: Reading): void {
  const { calls, requests } = reading;
  const takeContext = (context: Fields): void => {
    calls.project = string(context.cwd) || calls.project;
    header.project ??= calls.project;
    if (calls.project !== header.project) return;
    header.remote ??= remoteOf(context);
    header.branch = string(context.branch) || header.branch;
  };
  switch (type) {
    case 'session.start':
    case 'session.resume':
      header.id = string(data.sessionId) || header.id;
      reading.model = string(data.selectedModel) ?? reading.model;
      takeContext(fields(data.context));
      requests.endRun();
      return;
    case 'session.context_changed':
      takeContext(data);
      return;
    case 'session.model_change':
      reading.model = string(data.newModel);
      return;
    case 'session.title_changed':
      header.title = text(data.title);
      return;
    case 'session.binary_asset':
      calls.assets.set(data.assetId, text(data.data));
      return;
    case 'session.usage_checkpoint':
      requests.takeBill(data);
      return;
    case 'session.shutdown':
      requests.takeBill(data);
      requests.settle(id, time, fields(data.modelMetrics));
  }
}

export function readSession(path: string, progress: Progress, identity: Identity): Session {
  const builder = new SessionBuilder();
  const requests = new Requests(builder);
  const reading: Reading = { calls: new Calls(builder), requests, model: null, userCommands: new Map() };
  const header: Header = { id: idInPath(path), title: '', project: null, remote: null, branch: null };
  const events: SessionEvent[] = [];
  const agents = new Map<string, AgentThread>();
  /** For each line, how many events the main thread had before it. */
  const positions = new Map<unknown, number>();

  /** Sub-agents write to the same log. Older clients mark their lines only with the call that started them. */
  function threadOf(record: Fields, data: Fields): SessionEvent[] {
    const agentId = string(record.agentId ?? data.parentToolCallId);
    if (!agentId) return events;
    const agent = agents.get(agentId) ?? { agentId, callId: agentId, task: null, events: [] };
    agents.set(agentId, agent);
    if (record.type === 'subagent.started') {
      agent.callId = string(data.toolCallId);
      agent.task = string(data.agentDisplayName);
    }
    return agent.events;
  }

  for (const { record } of recordsIn(path, isEvent, builder, progress)) {
    const data = fields(record.data);
    const logged: Logged = { type: text(record.type), id: text(record.id), time: isoTime(record.timestamp), data };
    if (positions.has(logged.id)) continue;
    positions.set(logged.id, events.length);
    if (logged.type === 'session.start') checkVersion(data.version, NEWEST_VERSION, builder);
    // A rewind undoes the event that it names and all later ones.
    if (logged.type === 'session.snapshot_rewind')
      abandonFrom(events, positions.get(data.upToEventId) ?? events.length, logged.id);
    takeFacts(logged, header, reading);
    const thread = threadOf(record, data);
    for (const event of eventsOf(logged, thread, reading)) thread.push(event);
  }
  requests.endRun();
  attachAgents(events, [...agents.values()], () => undefined, builder);
  const title = header.title || titleBeside(path, events);
  const session = builder.finish({ ...header, ...identity, title, reportedCostUsd: requests.costUsd }, events);
  return refuseUnread(session, path);
}
