import { flatten, type SessionEvent } from '@vibe-replay/model';

/** Readers copy some text from one event into another: a sub-agent's report, and the items of a task list. */
export function retellingFilter(removed: SessionEvent[], kept: SessionEvent[]): (event: SessionEvent) => SessionEvent {
  if (!removed.length) return (event) => event;
  const textOf = (event: SessionEvent): string | null =>
    event.type === 'tool' ? event.output : event.type === 'reply' ? event.text : null;
  const gone = new Set(flatten(removed).flatMap((event) => textOf(event)?.trim() || []));
  const ownTodos = new Set(
    flatten(kept).flatMap((event) => {
      if (event.type !== 'tool' || event.kind !== 'todo') return [];
      const input = JSON.stringify(event.input);
      return event.todos.flatMap(({ text }) => (input.includes(JSON.stringify(text)) ? [text] : []));
    }),
  );
  return (event) => {
    if (event.type === 'notice' && gone.has(event.detail?.trim() ?? '')) return { ...event, detail: null };
    if (event.type !== 'tool') return event;
    if (event.kind === 'agent' && gone.has(event.output?.trim() ?? ''))
      return { ...event, output: null, outputNote: 'The report was left out.' };
    if (event.kind !== 'todo') return event;
    return {
      ...event,
      todos: event.todos.map((todo) => (ownTodos.has(todo.text) ? todo : { ...todo, text: '[left out]' })),
    };
  };
}
