import { at, type SessionEvent } from '@vibe-replay/model';

interface Entry {
  id: string;
  parent: Entry | undefined;
  events: SessionEvent[];
}

/** A session's entries. Going back to one starts a new branch in the same file. */
export class Tree {
  private readonly entries: Entry[] = [];
  private readonly byId = new Map<unknown, Entry>();

  has(id: string): boolean {
    return this.byId.has(id);
  }

  /** A null parent is the start. One that is lost, or that version 1 did not record, is the line before. */
  add(id: string, parentId: unknown, events: SessionEvent[]): void {
    const parent = parentId === null ? undefined : (this.byId.get(parentId) ?? this.entries.at(-1));
    const entry = { id, parent, events };
    this.entries.push(entry);
    this.byId.set(id, entry);
  }

  /** In file order. The client goes on from the last entry, so whatever does not lead there was abandoned. */
  events(): SessionEvent[] {
    const live = new Set<Entry>();
    for (let entry = this.entries.at(-1); entry; entry = entry.parent) live.add(entry);
    const main: SessionEvent[] = [];
    const branches = new Map<Entry | undefined, SessionEvent[]>();
    for (const entry of this.entries) {
      let branch = branches.get(entry.parent);
      const [first] = entry.events;
      if (!branch && first && !live.has(entry)) {
        branch = [];
        main.push({ type: 'abandoned', ...at(`${entry.id}:abandoned`, first.time), events: branch });
      }
      if (branch) branches.set(entry, branch);
      for (const event of entry.events) (branch ?? main).push(event);
    }
    return main;
  }
}
