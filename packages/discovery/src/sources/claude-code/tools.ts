import {
  excerptHunks,
  type Fields,
  type FileEdit,
  fileHunks,
  type Question,
  records,
  string,
  type Todo,
  type ToolDetail,
} from '@vibe-replay/model';

const text = (value: unknown): string => string(value) ?? '';

export const todoStatus = (status: unknown): Todo['status'] =>
  status === 'completed' ? 'done' : status === 'in_progress' ? 'active' : 'pending';

const shell = (input: Fields): ToolDetail => ({
  kind: 'shell',
  command: text(input.command),
  description: string(input.description),
  exitCode: null,
});

const read = (input: Fields): ToolDetail => ({
  kind: 'read',
  path: text(input.file_path ?? input.notebook_path),
  startLine: null,
});

const search = (input: Fields): ToolDetail => ({
  kind: 'search',
  pattern: text(input.pattern ?? input.path),
  hits: null,
});

const web = (input: Fields): ToolDetail => ({ kind: 'web', target: text(input.query ?? input.url), links: [] });

const agent = (input: Fields): ToolDetail => ({
  kind: 'agent',
  task: text(input.description ?? input.subagent_type),
  brief: text(input.prompt),
  events: [],
});

/** Filled in with the result, which usually has a better diff than the arguments give. */
const edit = (): ToolDetail => ({ kind: 'edit', edits: [] });

const todo = (input: Fields): ToolDetail => ({
  kind: 'todo',
  changed: null,
  todos: records(input.todos).map((item) => ({ text: text(item.content), status: todoStatus(item.status) })),
});

const toQuestion = (asked: Fields): Question => ({
  text: text(asked.question),
  options: records(asked.options).map((option) => ({
    label: text(option.label),
    description: text(option.description),
  })),
  answer: null,
});

const TOOLS = new Map<string, (input: Fields) => ToolDetail>(
  Object.entries({
    Bash: shell,
    PowerShell: shell,
    Read: read,
    NotebookRead: read,
    Edit: edit,
    MultiEdit: edit,
    Write: edit,
    NotebookEdit: edit,
    Grep: search,
    Glob: search,
    LS: search,
    WebSearch: web,
    WebFetch: web,
    web_search: web,
    web_fetch: web,
    Task: agent,
    Agent: agent,
    TodoWrite: todo,
    TaskCreate: todo,
    TaskUpdate: todo,
    ExitPlanMode: (input) => ({ kind: 'plan', plan: text(input.plan) }),
    exit_plan_mode: (input) => ({ kind: 'plan', plan: text(input.plan) }),
    AskUserQuestion: (input) => ({ kind: 'question', questions: records(input.questions).map(toQuestion) }),
  } satisfies Record<string, (input: Fields) => ToolDetail>),
);

/** A call's neutral kind and fields, as far as its arguments give them. */
export function toolDetail(name: string, input: Fields): ToolDetail {
  return TOOLS.get(name)?.(input) ?? { kind: name.startsWith('mcp__') ? 'mcp' : 'other' };
}

export const editedPath = (input: Fields): string => text(input.file_path ?? input.notebook_path);

/** The edit that a call's arguments ask for. */
export function intendedEdit(input: Fields): FileEdit {
  const path = editedPath(input);
  if (typeof input.content === 'string') return { path, action: 'write', hunks: fileHunks('', input.content) };
  const changes = Array.isArray(input.edits) ? records(input.edits) : [input];
  return {
    path,
    action: 'modify',
    hunks: changes.flatMap((change) =>
      excerptHunks(text(change.old_string), text(change.new_string ?? change.new_source)),
    ),
  };
}
