// Turns the matches in a segment into evidence.
import type { Form } from '../query.ts';
import { fieldOfText } from '../store/outline.ts';
import type { Part } from './scope.ts';
import type { Evidence } from './weights.ts';

/** Adds a match in a text, unless the search must not see that. */
export function note(evidence: Evidence, part: Part, text: number, count: number, weight: number): void {
  const number = part.documentWith(text);
  if (number >= 0)
    evidence.add(part.base + number, part.segment.outlines[number] ?? 0, fieldOfText(text), count, weight);
}

/** Takes each form as once in a text that has it, which costs a third of what counting does. */
export function spot(evidence: Evidence, part: Part, forms: Form[]): void {
  for (const form of forms) {
    const { weight, words } = form;
    const texts = part.segment.textsWith([[form]], evidence.isTalkOnly);
    if (texts.length) evidence.endings.add(words.at(-1));
    for (let at = 0; at < texts.length; at++) note(evidence, part, texts[at] ?? 0, 1, weight);
  }
}

export function count(evidence: Evidence, part: Part, forms: Form[]): void {
  const { texts, counts } = part.segment.countsOf(forms);
  for (let at = 0; at < texts.length; at++) {
    let whole = 0;
    let begun = 0;
    let best = 0;
    for (let form = 0; form < forms.length; form++) {
      const times = counts[at * forms.length + form];
      if (!times) continue;
      const { isPrefix, weight, words } = forms[form] as Form;
      evidence.endings.add(words.at(-1));
      if (isPrefix) begun += times;
      else whole += times;
      best = Math.max(best, weight);
    }
    // A prefix finds the whole words again.
    note(evidence, part, texts[at] ?? 0, Math.max(whole, begun), best);
  }
}
