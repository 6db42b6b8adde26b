import * as z from 'zod';
import { RISK_KINDS } from './actions.ts';
import { FORMAT_VERSION, type Session, type SessionEvent } from './types.ts';

export const text = z.string();
export const count = z.int().nonnegative();
export const dollars = z.number().nonnegative().nullable();
/** Times are compared as text, so one with an offset is put in UTC. */
const inUtc = (time: string): string => (time.endsWith('Z') ? time : (new Date(time).toJSON() ?? time));
/** Other programs write a space for the `T`, or an offset without its colon. */
const asIso = (time: string): string => time.replace(' ', 'T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2');
const instant = text
  .overwrite(asIso)
  .check(z.iso.datetime({ offset: true }))
  .overwrite(inUtc);
const time = instant.nullable();
export const step = text.regex(/^\d+(\.\d+)*$/);
const imageIds = z.array(text).describe("Ids in the session's images");
const events: z.ZodType<SessionEvent[]> = z.lazy(() => z.array(eventSchema));

const base = {
  id: text.describe('Stable across exports of the same session'),
  step: step.describe('1-based position on the main thread, with a path for nested events: 12.3'),
  time,
  timeInferred: z.literal(true).optional().describe('The time was not recorded, and is that of a neighbour'),
  copyKey: z.number().optional().describe('Equal for a step and its copies, where a fork does not keep ids and times'),
};

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...base, ...shape });

const tool = <const Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  event('tool', {
    kind: z.literal(kind),
    name: text.describe("The assistant's own name for the tool"),
    input: z.record(text, z.json()).describe('The arguments as the assistant sent them'),
    output: text.nullable(),
    outputNote: text.nullable().describe('How output falls short of what the tool returned'),
    images: imageIds,
    outcome: z.enum(['ok', 'failed', 'rejected', 'unknown']),
    durationMs: count.nullable(),
    ...shape,
  });

const hunk = z.object({
  oldStart: count.nullable().describe('Null where the position in the file was not recorded'),
  newStart: count.nullable(),
  diff: text.describe('Lines joined by newlines, each opening with a space, + or -, or \\ for a missing final newline'),
});

const knownBy = z
  .enum(['command', 'diff', 'name'])
  .optional()
  .describe('For the shell: the command spells it out, the client recorded a diff, or only the file is named');

const fileEdit = z.object({
  path: text,
  action: z
    .enum(['create', 'modify', 'write', 'delete'])
    .describe('write sets the whole content of a file whose earlier state was not recorded'),
  hunks: z.array(hunk),
  knownBy,
  from: text.optional().describe('The file that was moved or copied here'),
  unconfirmed: z.literal(true).optional().describe('The command may have left the file as it was'),
});

const edits = z.array(fileEdit).optional().describe('What the command did to files, even if it then failed');

const fileVersion = z.object({
  step: step.nullable().describe('Null for the base: the file before the session'),
  state: z.enum(['known', 'unknown', 'absent']),
  inexact: z
    .literal(true)
    .optional()
    .describe('The text may differ from the file in encoding, byte-order mark or line endings'),
  splice: z
    .object({ line: count, removed: count, text })
    .describe('Replaces `removed` lines of the version before, from the 0-based `line`, with `text`'),
});

const fileChange = z.object({
  path: text,
  status: z.enum(['created', 'modified', 'written', 'deleted']).describe('written: it may or may not have existed'),
  basis: z.enum(['net', 'edits']).describe('net: first known content against last. edits: with no base, each in order'),
  added: count,
  removed: count,
  steps: z.array(step).describe('The edits that count'),
  removedAt: step.nullable().describe('The shell command that later removed the file'),
  knownBy,
  unknownAfter: step.optional().describe('The shell command that left it with content that is not known'),
  changedOutside: z.boolean().describe('Something else, such as a formatter, also changed it between edits'),
  unconfirmed: z.boolean().describe('The outcome of some edit was not recorded'),
  trimmed: z.boolean().default(false).describe('Context, edits or content were left out on purpose'),
  masked: z.boolean().describe('Redaction altered its hunks or versions'),
  hunks: z.array(hunk.extend({ steps: z.array(step).describe('The steps that wrote it') })),
  versions: z.array(fileVersion).nullable().describe('Null where whole files were left out; see --with-files'),
});

const question = z.object({
  text,
  options: z.array(z.object({ label: text, description: text })),
  answer: text.nullable(),
});

const folder = text.nullable().describe("From the project's, where it is inside that");
const action = <const Kind extends string, Shape extends z.ZodRawShape>(kinds: [Kind, ...Kind[]], shape: Shape) =>
  z.object({
    kind: z.enum(kinds),
    ...shape,
    decides: z.literal(true).optional().describe("Its failure would be the call's"),
    conditional: z.literal(true).optional().describe('It stands in a branch, and may not have run'),
    elsewhere: z.literal(true).optional().describe("Git ran outside the project's folder"),
    shows: z.enum(['remotes', 'origin', 'log']).optional().describe('What git prints of the repository'),
  });

const actions = z
  .array(
    z.union([
      action(['test', 'lint', 'build', 'ci'], {
        suite: text,
        text: text.describe('The program as it was typed'),
        folder,
        only: text.nullable().describe('The files or names to which the run is confined'),
        isScript: z.literal(true).optional().describe("A script of the project's own"),
        passesSilently: z.literal(true).optional().describe('No output means that it passed'),
        reportsFailure: z.literal(true).optional().describe('Its output ends with a report if it failed'),
        printsAfter: text.optional().describe('The heading that the line prints before its output'),
        printsBefore: text.optional().describe('The heading that the line prints after its output'),
        statusAfter: text.optional().describe('The words after which the line prints its exit status'),
      }),
      action(['commit'], { subject: text, folder, amends: z.boolean() }),
      action(['merge'], { subject: text, folder }),
      action(['uncommit'], { target: text.describe('Where `git reset` moved the branch'), folder }),
      action(['pullRequest'], { title: text }),
      action([...RISK_KINDS], {
        name: text.describe('The path, branch or package that it concerns, or else the tool'),
        sharesStatus: z.literal(true).optional().describe('Its program succeeded if the call did'),
      }),
      action(['push', 'git', 'print', 'other'], {}),
      action(['unknown'], { name: text.describe('Empty for a part of the line that could not be read'), folder }),
    ]),
  )
  // A later release may know more kinds.
  .catch([])
  .meta({ id: 'actions', description: 'What the command line does. Worked out anew when a file is read back' })
  .optional();

const agent = { task: text, brief: text, events };

const toolCall = z.discriminatedUnion('kind', [
  tool('shell', { command: text, description: text.nullable(), exitCode: z.int().nullable(), actions, edits }),
  tool('read', {
    path: text,
    startLine: count.nullable().describe("Number of output's first line; null if output is not file text"),
  }),
  tool('edit', { edits: z.array(fileEdit).describe('Applied only if outcome is ok') }),
  tool('search', { pattern: text, hits: count.nullable() }),
  tool('web', { target: text.describe('A query or a URL'), links: z.array(z.object({ title: text, url: text })) }),
  tool('agent', agent),
  tool('todo', {
    todos: z
      .array(z.object({ text, status: z.enum(['pending', 'active', 'done']) }))
      .describe('The whole list after the call'),
    changed: count.nullable().describe('The position of the one item that the call changed, if it changed only one'),
  }),
  tool('plan', { plan: text.describe('Markdown') }),
  tool('question', { questions: z.array(question) }),
  tool('mcp', {}),
  tool('other', {}),
]);

const eventSchema: z.ZodType<SessionEvent> = z
  .discriminatedUnion('type', [
    event('prompt', {
      text,
      images: imageIds,
      midTurn: z.boolean().describe('Typed while the assistant worked'),
      delegated: z.literal(true).optional().describe('A brief from another agent'),
    }),
    event('reply', { text }),
    event('thinking', { text }),
    toolCall,
    event('command', {
      kind: z.enum(['slash', 'shell']),
      text,
      images: imageIds,
      output: text.nullable(),
      actions,
      edits,
    }),
    event('compaction', { summary: text.nullable(), tokensBefore: count.nullable(), tokensAfter: count.nullable() }),
    event('notice', {
      kind: z.enum(['interrupt', 'apiError', 'gap', 'info', 'automated', 'leftOut']),
      text,
      detail: text.nullable(),
      unprompted: z
        .literal(true)
        .optional()
        .describe('For automated: from a hook or a schedule, whose answer is not for the user'),
      span: z
        .object({ lastStep: step, turns: count })
        .optional()
        .describe('For leftOut: its last step, and how many turns opened in it'),
    }),
    event('abandoned', { events }).describe('Turns that a rewind left behind'),
    event('subagent', agent).describe('A sub-agent that no recorded call started'),
  ])
  .meta({ id: 'event' });

export const tokens = { input: count.describe('Excludes cache'), output: count, cacheRead: count, cacheWrite: count };

const usage = z.object({
  id: text.describe('The API message id'),
  model: text.nullable(),
  step: step.nullable().describe('The first step that the request produced'),
  agent: step.nullable().describe('The step that holds the sub-agent; null on the main thread'),
  time,
  ...tokens,
  cacheWrite1h: count.describe('The part of cacheWrite that was kept for an hour'),
  webSearches: count,
  fast: z.boolean(),
  inputInferred: z
    .literal(true)
    .optional()
    .describe('Input tokens were not recorded, and are at most a share of a total'),
  branch: text.optional().describe('The git branch at the time, where it is recorded with each request'),
  costUsd: dollars.describe('Null if the model has no known price'),
  uncachedCostUsd: dollars.describe('What the request would have cost with no cache'),
});

const image = z.object({
  id: text.regex(/^\w+$/),
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  data: text.regex(/^[A-Za-z0-9+/]*=*$/).describe('Base64'),
});

const comment = z.object({
  id: text,
  event: text.describe('The id of the event that it is about'),
  step,
  replyTo: text.nullable().describe('The comment that opened its thread'),
  author: text,
  time: instant,
  text,
});

export const header = {
  version: z.literal(FORMAT_VERSION),
  id: text.describe("The assistant's own id"),
  source: text.describe('The value that --source takes, such as claude-code'),
  assistant: text.describe("The assistant's name, for display"),
  title: text,
  project: text.nullable().describe('The working directory'),
  remote: text
    .nullable()
    .describe(
      'The URL of the git remote that was recorded, or the name of the other machine or container that the project is on',
    ),
  startCommit: text.optional().describe('The commit that was checked out at the start'),
  branch: text.nullable(),
  startedAt: time,
  updatedAt: time,
  forkOf: text.nullable().describe('The session whose history this one continues'),
  models: z.array(text).describe('Models that the record names, whether or not it has their usage'),
  usageIsPartial: z.boolean().describe('Some requests are known to be missing from usage'),
  reportedCostUsd: dollars.describe("The client's own total"),
  masked: z
    .object({ secrets: count, emails: count, homes: count, logins: count })
    .nullable()
    .describe('Distinct secrets, addresses, home folders and login names masked; null if not redacted'),
  notes: z.array(text).describe('Where the data came from, and what was not recorded'),
  warnings: z.array(text).describe('Damage found while reading'),
  leftOut: z.array(text).default([]).describe('What was left out on purpose, as sentences'),
  comments: z.array(comment).default([]),
};

export const body = {
  events,
  changes: z.array(fileChange),
  usage: z.array(usage).describe('One record per API request'),
  images: z.array(image),
};

/** Stats and the overview are derived, so a stored session is read without them. */
export const sessionSchema: z.ZodType<Session> = z.object({ ...header, ...body });

/** The checked value, or an error of one line that names the first field at fault. */
export function check<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Error(`${issue?.path.join('.') || 'the top level'}: ${issue?.message}`);
}
