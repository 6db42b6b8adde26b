import { MASKS } from '../rules/finding.ts';
import type { Holder } from '../rules/secrets/calls.ts';

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * A shell command's actions quote parts of it, without the words around them that may have shown one to be a secret.
 * So whatever masking took out of the command is masked in its actions too.
 */
export function withoutMaskedWords(original: Holder, masked: Record<string, unknown>): Record<string, unknown> {
  if (!('actions' in original) || !Array.isArray(masked.actions)) return masked;
  const [before, after] = 'command' in original ? [original.command, masked.command] : [original.text, masked.text];
  if (before === after) return masked;
  const kept = new Set(wordsIn(String(after)));
  const lost = [...new Set(wordsIn(before))].filter((word) => !kept.has(word));
  // The shell joins words that quotes keep apart, as in `pa"ss"word`.
  const isLost = (word: string): boolean =>
    !kept.has(word) && lost.some((each) => (each.length > 1 ? word.includes(each) : word === each));
  const clean = ([name, value]: [string, unknown]): [string, unknown] => {
    if (name === 'kind' || name === 'shows' || typeof value !== 'string') return [name, value];
    return [
      name,
      value.replace(/\S+/g, (part) =>
        wordsIn(part.replace(/\[masked:.*?\]/g, ' ')).some(isLost) ? MASKS.secret : part,
      ),
    ];
  };
  return { ...masked, actions: masked.actions.map((action) => Object.fromEntries(Object.entries(action).map(clean))) };
}
