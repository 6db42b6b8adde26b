import { editsIn, flatten, type Session, type SessionEvent } from '@vibe-replay/model';
import { MASKS } from '../rules/finding.ts';
import { changedLines } from './actions.ts';
import { rewriteStrings } from './strings.ts';

const WORD = /[\p{L}\p{N}]+/gu;

const commandOf = (event: SessionEvent | undefined): string =>
  event && 'command' in event ? event.command : event?.type === 'command' ? event.text : '';

/**
 * A command can write a secret without the words that showed it to be one: `PASSWORD=plum; echo "$PASSWORD" > file`.
 * So whatever masking took out of a command is masked in what commands wrote.
 */
export function withoutMaskedWrites(original: Session, masked: Session): Session {
  const before = flatten(original.events);
  const lost = new Set<string>();
  flatten(masked.events).forEach((event, index) => {
    const edits = editsIn(event).filter(({ knownBy, from }) => knownBy === 'command' && !from);
    const [command, maskedCommand] = [commandOf(before[index]), commandOf(event)];
    if (!edits.length || command === maskedCommand) return;
    const had = new Set(changedLines(command, maskedCommand).match(WORD));
    const kept = new Set(maskedCommand.match(WORD));
    for (const { diff } of edits.flatMap(({ hunks }) => hunks))
      for (const word of diff.match(WORD) ?? []) if (had.has(word) && !kept.has(word)) lost.add(word);
  });
  if (!lost.size) return masked;
  return rewriteStrings(masked, (text, _key, holder) => {
    const isWritten = holder && ('type' in holder ? editsIn(holder).some(({ knownBy }) => knownBy) : holder.knownBy);
    return isWritten ? text.replace(WORD, (word) => (lost.has(word) ? MASKS.secret : word)) : text;
  });
}
