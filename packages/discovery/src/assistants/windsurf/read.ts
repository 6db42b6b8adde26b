import { parse } from 'node:path';
import {
  fields,
  isInside,
  isoTime,
  notice,
  type Session,
  SessionBuilder,
  type SessionEvent,
  string,
} from '@vibe-replay/model';
import { readRecords, statOf } from '@vibe-replay/platform';
import { promptEvent, proseEvents } from '../../kit/events.ts';
import { busiest, flavourOf, isAbsolute, local, pathOfUri } from '../../kit/places.ts';
import { isStep } from './locate.ts';
import { IDENTITY } from './places.ts';
import { type Step, toolCall } from './tools.ts';

function stepsOf(path: string, builder: SessionBuilder): Step[] {
  const steps: Step[] = [];
  for (const entry of readRecords(path, { isRecord: isStep })) {
    const { line, record } = entry;
    const type = string(record?.type);
    if (record && type)
      steps.push({ id: `step${steps.length + 1}`, type, status: string(record.status), body: fields(record[type]) });
    else builder.warn(`Line ${line} ${entry.record ? 'is not a step and was skipped' : entry.damage}.`);
  }
  return steps;
}

function commonFolder([first, ...others]: string[]): string | null {
  if (!first) return null;
  const { dirname } = flavourOf(first);
  let folder = dirname(first);
  for (const path of others) while (!isInside(path, folder) && dirname(folder) !== folder) folder = dirname(folder);
  return dirname(folder) === folder ? null : folder;
}

/** The folder in which commands ran, else the one that holds the edited files, else those that were read. */
function projectOf(steps: Step[]): string | null {
  const paths = (type: string, field: string): string[] =>
    [...new Set(steps.filter((step) => step.type === type).map(({ body }) => pathOfUri(body[field])))].filter(
      isAbsolute,
    );
  const edited = paths('code_action', 'path');
  const outermostFirst = paths('run_command', 'cwd').sort((a, b) => a.length - b.length);
  return (
    busiest(outermostFirst.map(local), edited)?.project ??
    commonFolder(edited) ??
    commonFolder(paths('view_file', 'path'))
  );
}

function eventsOf(step: Step, project: string | null, builder: SessionBuilder): SessionEvent[] {
  const { id, type, status, body } = step;
  if (type === 'user_input') return [promptEvent(id, null, string(body.user_response) ?? '')];
  if (type !== 'planner_response') return [toolCall(step, project, builder)];
  return [
    ...proseEvents('thinking', `${id}:thinking`, null, string(body.thinking)),
    ...proseEvents('reply', id, null, string(body.response)),
    ...(status === 'error' ? [notice(`${id}:error`, null, 'apiError', 'The response failed')] : []),
  ];
}

export function readSession(path: string): Session {
  const builder = new SessionBuilder();
  const steps = stepsOf(path, builder);
  const project = projectOf(steps);
  builder.note('Windsurf did not record times, the model or token usage. The date is that of the transcript’s file.');
  if (project) builder.note('The project folder is inferred from the commands and files in the transcript.');
  if (steps.some(({ type }) => type === 'run_command'))
    builder.note('Commands typed in Windsurf’s terminal can appear among the assistant’s own.');
  return builder.finish(
    { ...IDENTITY, id: parse(path).name, title: '', project, updatedAt: isoTime(statOf(path)?.mtimeMs) },
    steps.flatMap((step) => eventsOf(step, project, builder)),
  );
}
