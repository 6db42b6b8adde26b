import { at, type SessionEvent } from '@vibe-replay/model';

/** One line of a transcript, reduced to its place in the tree and the events that it holds. */
export interface TreeNode {
  uuid: string;
  parentUuid: string | null;
  /** `typed` is a prompt or command on a user line: the only place where a rewind can branch. */
  role: 'typed' | 'user' | 'assistant' | 'other';
  messageId: string | null;
  events: SessionEvent[] | null;
}

/** The last `last-prompt` record: the leaf that it names, and how many nodes came before it. */
export interface NamedLeaf {
  uuid: string;
  nodesBefore: number;
  /** The user went back to it, so what had followed it is no longer live. */
  isExplicit: boolean;
}

/** The lines of one conversation, in file order. */
export class Thread {
  readonly nodes: TreeNode[] = [];
  readonly positions = new Map<string, number>();

  /** Most lines are bookkeeping that only passes the chain along. Those become other names for their parent. */
  add(node: TreeNode): void {
    const passesOn = node.role === 'other' && !node.events && node.parentUuid !== null;
    const parent = passesOn ? this.positions.get(node.parentUuid ?? '') : undefined;
    this.positions.set(node.uuid, parent ?? this.nodes.push(node) - 1);
  }
}

const NONE = -1;

/** Each node's parent by position. A parent that is missing from the file is bridged by file order. */
function linkParents(nodes: TreeNode[], positions: Map<string, number>): Int32Array {
  // Some converters chain nothing. Only in a chained file does a second root mean a rewind to the start.
  const chained = nodes.every((node) => node.role !== 'assistant' || node.parentUuid !== null);
  const rewindsToStart = chained && nodes[0]?.role === 'typed';
  const parents = Int32Array.from(nodes, (node, index) => {
    if (node.parentUuid === null) return rewindsToStart && node.role === 'typed' ? NONE : index - 1;
    return positions.get(node.parentUuid) ?? index - 1;
  });
  // A cycle is cut where it is first entered, and hung from the last line that is known to reach a root.
  const walk = new Int32Array(nodes.length).fill(NONE);
  for (let start = 0; start < nodes.length; start++) {
    let index = start;
    for (; index !== NONE && walk[index] === NONE; index = parents[index] ?? NONE) walk[index] = start;
    if (index !== NONE && walk[index] === start) parents[index] = start - 1;
  }
  return parents;
}

/** File order, except that a child written before its parent waits for it. */
function parentsFirst(parents: Int32Array): number[] {
  const placed = new Uint8Array(parents.length);
  const order: number[] = [];
  for (let start = 0; start < parents.length; start++) {
    const chain: number[] = [];
    for (let index = start; index !== NONE && !placed[index]; index = parents[index] ?? NONE) {
      placed[index] = 1;
      chain.push(index);
    }
    for (const index of chain.reverse()) order.push(index);
  }
  return order;
}

function liveLeaf(thread: Thread, parents: Int32Array, order: number[], last: NamedLeaf | null): number {
  const { nodes, positions } = thread;
  const named = positions.get(last?.uuid ?? '') ?? NONE;
  const since = last?.nodesBefore ?? 0;
  const isMessage = (index: number): boolean => nodes[index]?.role !== 'other';
  if (named === NONE || nodes.slice(since).some((node) => node.role === 'typed')) {
    return order.findLast(isMessage) ?? NONE;
  }
  // The named leaf can be bookkeeping that hangs off the conversation, so start from the message above it.
  let leaf = named;
  while (!isMessage(leaf) && parents[leaf] !== NONE) leaf = parents[leaf] ?? NONE;
  const below = new Set([leaf]);
  for (const index of order) {
    if (!below.has(parents[index] ?? NONE) || (last?.isExplicit && index < since)) continue;
    below.add(index);
    if (isMessage(index)) leaf = index;
  }
  return leaf;
}

/**
 * A thread's events in order, with what a rewind left behind folded into abandoned branches.
 *
 * Parallel calls, hooks and progress records fork the tree too. So being off the live path does not make a
 * node abandoned: it must be a prompt that the path avoids, a reply that another replaced, or descend from one.
 */
export function threadEvents(thread: Thread, named: NamedLeaf | null): SessionEvent[] {
  const { nodes, positions } = thread;
  const parents = linkParents(nodes, positions);
  const order = parentsFirst(parents);
  const leaf = liveLeaf(thread, parents, order, named);

  const isLive = new Uint8Array(nodes.length);
  const answeredBy = new Map<number, string | null>();
  for (let index = leaf; index !== NONE; index = parents[index] ?? NONE) {
    isLive[index] = 1;
    const node = nodes[index];
    if (node?.role === 'assistant') answeredBy.set(parents[index] ?? NONE, node.messageId);
  }
  const liveMessages = new Set(answeredBy.values());

  const events: SessionEvent[] = [];
  const branchOf = new Map<number, SessionEvent[]>();
  for (const index of order) {
    const node = nodes[index] as TreeNode;
    const parent = parents[index] ?? NONE;
    let branch = branchOf.get(parent);
    const first = node.events?.[0];
    if (!branch && first && !isLive[index]) {
      const replaced =
        node.role === 'assistant' &&
        first.type !== 'notice' &&
        !liveMessages.has(node.messageId) &&
        answeredBy.has(parent);
      if (node.role === 'typed' || replaced) {
        branch = [];
        events.push({ type: 'abandoned', ...at(`${node.uuid}:abandoned`, first.time), events: branch });
      }
    }
    if (branch) branchOf.set(index, branch);
    for (const event of node.events ?? []) (branch ?? events).push(event);
  }
  return events;
}
