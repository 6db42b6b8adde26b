import { MASKS } from '../rules/finding.ts';
import type { Holder } from '../rules/secrets/calls.ts';

/** An e-mail address. What follows a colon may be the password of a URL. */
const ADDRESS = /(?<![\w.+:-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;

const isQuote = (field: [string, unknown]): field is [string, string] =>
  field[0] !== 'kind' && field[0] !== 'shows' && typeof field[1] === 'string';

/** The lines of `before` that `after` no longer has. Only they can have lost a word. */
export function changedLines(before: string, after: string): string {
  const kept = new Set(after.split('\n'));
  return before
    .split('\n')
    .filter((line) => !kept.has(line))
    .join('\n');
}

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * A shell command's actions quote parts of it, without the words around them that may have shown one to be a secret.
 * So whatever masking took out of the command is masked in its actions too.
 */
export function withoutMaskedWords(original: Holder, masked: Record<string, unknown>): Record<string, unknown> {
  if (!('actions' in original) || !Array.isArray(masked.actions)) return masked;
  const [before, after] = 'command' in original ? [original.command, masked.command] : [original.text, masked.text];
  if (before === after || !masked.actions.some((action) => Object.entries(action).some(isQuote))) return masked;
  const kept = new Set(wordsIn(String(after)));
  const lostFrom = (text: string): string[] => [...new Set(wordsIn(text))].filter((word) => !kept.has(word));
  const changed = changedLines(before, String(after));
  const lostAnywhere = lostFrom(changed);
  // A folder is mostly left by an earlier command, and an address often shares the project's name.
  const lostOutsideAddresses = changed.includes('@') ? lostFrom(changed.replace(ADDRESS, '')) : lostAnywhere;
  const clean = (field: [string, unknown]): [string, unknown] => {
    if (!isQuote(field)) return field;
    const [name, value] = field;
    const lost = name === 'folder' ? lostOutsideAddresses : lostAnywhere;
    // The shell joins words that quotes keep apart, as in `pa"ss"word`.
    const isLost = (word: string): boolean =>
      !kept.has(word) && lost.some((each) => (each.length > 1 ? word.includes(each) : word === each));
    return [
      name,
      value.replace(/\S+/g, (part) =>
        wordsIn(part.replace(/\[masked:.*?\]/g, ' ')).some(isLost) ? MASKS.secret : part,
      ),
    ];
  };
  return { ...masked, actions: masked.actions.map((action) => Object.fromEntries(Object.entries(action).map(clean))) };
}
