import { type Fields, fields, string, type Todo, type ToolOf } from '@vibe-replay/model';
import { todoStatus } from '../../../kit/tool-details.ts';
import { asText } from '../../../kit/values.ts';

/** TaskCreate and TaskUpdate change one item each. This keeps the list, so that every call can show all of it. */
export class TaskList {
  private readonly items = new Map<string, Todo>();

  /** `subjects` is shared with sub-agents, which update tasks that their parent created. */
  constructor(private readonly subjects: Map<string, string>) {}

  apply(call: ToolOf<'todo'>, structured: Fields): void {
    if (call.name === 'TodoWrite') return;
    const { taskId, subject, status } = call.input;
    const id = asText(taskId ?? string(fields(structured.task).id) ?? /#(\d+)/.exec(call.output ?? '')?.[1] ?? call.id);
    const items = call.outcome === 'ok' ? this.items : new Map(this.items);
    // The client starts a new list once the last one is finished.
    if (call.name === 'TaskCreate' && [...items.values()].every((item) => item.status === 'done')) items.clear();
    if (typeof subject === 'string') this.subjects.set(id, subject);
    if (status === 'deleted') items.delete(id);
    else {
      items.set(id, {
        text: this.subjects.get(id) ?? `Task ${id}`,
        status: status ? todoStatus(status) : (items.get(id)?.status ?? 'pending'),
      });
    }
    call.todos = [...items.values()];
    call.changed = items.has(id) ? [...items.keys()].indexOf(id) : null;
  }
}
