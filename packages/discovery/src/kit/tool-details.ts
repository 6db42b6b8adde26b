import {
  type Fields,
  type Question,
  records,
  string,
  type Todo,
  type ToolDetail,
  type ToolKind,
} from '@vibe-replay/model';
import { text } from './values.ts';

export const todoStatus = (status: unknown): Todo['status'] =>
  status === 'completed' ? 'done' : status === 'in_progress' || status === 'in-progress' ? 'active' : 'pending';

export const toQuestion = (asked: Fields): Question => ({
  text: text(asked.question),
  options: records(asked.options).map(({ label, description }) => ({
    label: text(label),
    description: text(description),
  })),
  answer: null,
});

/** Each tool's kind, from the names of each kind's tools, parted by spaces. */
export const kindsByName = (names: Partial<Record<ToolKind, string>>): Map<string, ToolKind> =>
  new Map(Object.entries(names).flatMap(([kind, all]) => all.split(/\s+/).map((name) => [name, kind as ToolKind])));

/** The neutral fields that an assistant takes from arguments with other names than the usual. */
type OwnFields = Partial<Record<'command' | 'path' | 'pattern' | 'target' | 'task' | 'brief' | 'plan', string>> & {
  description?: string | null;
};

/** A call's neutral fields, from `own` or else from arguments that have the usual names. Its result gives the rest. */
export function commonDetail(kind: ToolKind, input: Fields, own: OwnFields = {}): ToolDetail {
  switch (kind) {
    case 'shell': {
      const { command = text(input.command), description = string(input.description) } = own;
      return { kind, command, description, exitCode: null };
    }
    case 'read':
      return { kind, path: text(own.path ?? input.file_path ?? input.notebook_path ?? input.path), startLine: null };
    case 'edit':
      return { kind, edits: [] };
    case 'search':
      return { kind, pattern: text(own.pattern ?? input.pattern ?? input.dir_path ?? input.path), hits: null };
    case 'web':
      return { kind, target: text(own.target ?? input.query ?? input.url), links: [] };
    case 'agent': {
      const { task = text(input.description ?? input.subagent_type), brief = text(input.prompt) } = own;
      return { kind, task, brief, events: [] };
    }
    case 'todo': {
      const todos = records(input.todos)
        .filter(({ status }) => status !== 'cancelled')
        .map(({ content, description, step, status }) => ({
          text: text(content ?? description ?? step),
          status: todoStatus(status),
        }));
      return { kind, changed: null, todos };
    }
    case 'plan':
      return { kind, plan: text(own.plan ?? input.plan) };
    case 'question':
      return { kind, questions: records(input.questions).map(toQuestion) };
    default:
      return { kind };
  }
}
