import type { Session } from '@vibe-replay/model';
import type { Holder } from '../rules/secrets/calls.ts';
import { withoutMaskedWords } from './actions.ts';

/**
 * `key` is the name under which a tool's arguments hold the text, and `holder` the call, command or change that it is part of.
 * `isSignature` marks the name that a reviewer gave with a comment.
 */
export type Rewrite = (text: string, key: string | null, holder: Holder | null, isSignature?: boolean) => string;

/** The model's own ids, enumerations and validated image data. Inside a tool's arguments no name is exempt. */
const STRUCTURAL = new Set([
  'action',
  'agent',
  'assistant',
  'basis',
  'event',
  'forkOf',
  'id',
  'images',
  'kind',
  'knownBy',
  'outcome',
  'removedAt',
  'replyTo',
  'shows',
  'source',
  'startedAt',
  'state',
  'status',
  'step',
  'steps',
  'time',
  'type',
  'unknownAfter',
  'updatedAt',
]);

/** Lists of our own sentences, whose figures are not the session's text. */
const REMARKS = new Set(['leftOut', 'notes']);

const aroundFigures =
  (rewrite: Rewrite): Rewrite =>
  (text) =>
    text
      .split(/((?<=^| )\d[\d,]*(?= ))/)
      .map((piece, index) => (index % 2 ? piece : rewrite(piece, null, null)))
      .join('');

const asSignature =
  (rewrite: Rewrite): Rewrite =>
  (text) =>
    rewrite(text, null, null, true);

const rewriteOf = (field: string, rewrite: Rewrite): Rewrite =>
  REMARKS.has(field) ? aroundFigures(rewrite) : field === 'author' ? asSignature(rewrite) : rewrite;

const isHolder = (part: object): part is Holder =>
  'type' in part ? part.type === 'tool' || part.type === 'command' : 'versions' in part;

function visit(value: unknown, key: string | null, isInput: boolean, outer: Holder | null, rewrite: Rewrite): unknown {
  if (typeof value === 'string') return value && rewrite(value, isInput ? key : null, outer);
  // A PIN or an account number can be passed as a number.
  if (isInput && typeof value === 'number') {
    const text = rewrite(String(value), key, outer);
    return text === String(value) ? value : text;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    let items = value;
    for (let index = 0; index < value.length; index++) {
      const item = visit(value[index], key, isInput, outer, rewrite);
      if (item === value[index]) continue;
      if (items === value) items = [...value];
      items[index] = item;
    }
    return items;
  }
  const original = value as Record<string, unknown>;
  // A marker holds only our own words and step numbers.
  if (!isInput && original.type === 'notice' && original.kind === 'leftOut') return value;
  const holder = !isInput && isHolder(value) ? value : outer;
  let copy = original;
  for (const name in original) {
    const held = original[name];
    if (!isInput && (!held || typeof held === 'number' || STRUCTURAL.has(name))) continue;
    const child = visit(held, name, isInput || name === 'input', holder, isInput ? rewrite : rewriteOf(name, rewrite));
    const newName = isInput ? rewrite(name, null, null) : name;
    if (child === held && newName === name) continue;
    if (copy === original) copy = { ...original };
    if (newName === name) copy[name] = child;
    else {
      delete copy[name];
      // Two names can be masked alike, and neither value may be lost.
      let free = newName;
      for (let n = 2; Object.hasOwn(copy, free); n++) free = `${newName} ${n}`;
      copy[free] = child;
    }
  }
  return copy !== original && holder === value ? withoutMaskedWords(holder, copy) : copy;
}

/**
 * Rewrites every string of a session, whatever field holds it, so that a field added later is covered too.
 * The parts that do not change are shared with the original.
 */
export const rewriteStrings = (session: Session, rewrite: Rewrite): Session =>
  visit(session, null, false, null, rewrite) as Session;

/** Reads every string that `rewriteStrings` would meet in this part of a session. */
export function eachString(part: object, read: (text: string) => void): void {
  visit(part, null, false, null, (text) => {
    read(text);
    return text;
  });
}
