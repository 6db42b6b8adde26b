import { parse } from 'node:path';
import {
  type Fields,
  fields,
  isFields,
  isoTime,
  list,
  records,
  type Session,
  SessionBuilder,
  type SessionEvent,
  string,
  whole,
} from '@vibe-replay/model';
import { readSideJson } from '@vibe-replay/platform';
import { abandonedAtEnd, usageDraft } from '../../kit/events.ts';
import { type Place, placeOfUri } from '../../kit/places.ts';
import { Files } from './edits.ts';
import { workspaceFileOf } from './locate.ts';
import { IDENTITY } from './places.ts';
import { readState } from './state.ts';
import { turnEvents } from './turn.ts';

const metadataOf = (request: Fields): Fields => fields(fields(request.result).metadata);

/** The window's folder, else the one that replies link from, else the one that holds a multi-root workspace's file. */
function placeOf(path: string, state: Fields, requests: Fields[]): Partial<Place> {
  const workspaceFile = workspaceFileOf(path);
  const { folder, workspace } = workspaceFile ? readSideJson(workspaceFile) : fields(null);
  const base = requests
    .flatMap(({ response }) => records(response))
    .map(({ baseUri }) => fields(baseUri))
    .find(({ scheme }) => scheme === 'file' || scheme === 'vscode-remote');
  const beside = /^(.+)\/[^/]+\.code-workspace$/.exec(string(workspace) ?? '')?.[1];
  const [place] = [folder, state.workingDirectory, base, beside].flatMap((uri) => placeOfUri(uri) ?? []);
  return place ? { project: place.project.replace(/(?<=[^:])[\\/]$/, ''), remote: place.remote } : {};
}

/** An export has no id, but its requests have, and those outlast a change of its name. */
function idOf(path: string, state: Fields, [first = {}]: Fields[]): string {
  const { name } = parse(path);
  const ofRequest = string(first.requestId)?.replace(/^request_/, '');
  return string(state.sessionId) || (workspaceFileOf(path) ? name : ofRequest) || name;
}

function addUsage(request: Fields, id: string, event: SessionEvent | null, builder: SessionBuilder): void {
  const metadata = metadataOf(request);
  const usage = fields(fields(request.result).usage);
  const model =
    (string(metadata.resolvedModel) || string(request.modelId))?.replace(/^(?:github\.)?copilot[\w-]*\//, '') || null;
  const input = whole(request.promptTokens ?? usage.promptTokens ?? metadata.promptTokens);
  const output = whole(request.completionTokens ?? usage.completionTokens ?? metadata.outputTokens);
  if (model) builder.models.add(model);
  // Only one request of a turn is recorded, but each round of calls and each summary took another.
  const tookMore =
    list(metadata.toolCallRounds).length > 1 || !!metadata.summary || list(metadata.summaries).length > 0;
  if (input === null || output === null || tookMore) builder.usageIsPartial = true;
  if (input === null && output === null) return;
  const time = isoTime(request.timestamp);
  builder.addUsage(usageDraft(id, model, time, { input: input ?? 0, output: output ?? 0 }), event);
  builder.note(
    'Copilot Chat recorded tokens for only part of a turn with tool calls, and not their caching. Cost is at the model’s list price, not Copilot’s.',
  );
}

/** A restored checkpoint marks the turns after it, and they are dropped with the next prompt. */
const isUndone = ({ isHidden, shouldBeRemovedOnSend: mark }: Fields): boolean =>
  isHidden === true || (isFields(mark) && !mark.afterUndoStop);

export function readSession(path: string): Session {
  const builder = new SessionBuilder();
  const state = readState(path, builder);
  const requests = records(state.requests);
  const id = idOf(path, state, requests);
  const { project = null, remote = null } = placeOf(path, state, requests);
  const [files, undoneFiles] = [new Files(builder, project), new Files(builder, project)];
  const events: SessionEvent[] = [];
  const turnIds = new Set<string>();

  requests.forEach((request, index) => {
    const recorded = string(request.requestId);
    const turnId = recorded && !turnIds.has(recorded) ? recorded : `${id}:turn${index + 1}`;
    turnIds.add(turnId);
    const turn = turnEvents(request, turnId, isUndone(request) ? undoneFiles : files, builder);
    if (!turn.length) return;
    const produced = turn.find(({ type }) => type === 'thinking' || type === 'reply' || type === 'tool');
    addUsage(request, `${turnId}:${whole(request.timestamp) ?? id}`, produced ?? null, builder);
    const thread = isUndone(request) ? abandonedAtEnd(events, `${turnId}:undone`, turn[0]?.time ?? null) : events;
    for (const event of turn) thread.push(event);
  });

  const title = string(state.customTitle ?? state.computedTitle) ?? '';
  const session = builder.finish({ ...IDENTITY, id, title, project, remote }, events);
  if (!session.usage.length) session.notes.push('Copilot Chat did not record token usage.');
  session.usageIsPartial ||= session.warnings.length > 0;
  session.startedAt ??= isoTime(state.creationDate);
  session.updatedAt ??= isoTime(state.lastMessageDate) ?? session.startedAt;
  return session;
}
