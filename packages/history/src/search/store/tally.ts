import type { Form } from '../query.ts';
import { TEXTS_PER_ROW } from './rows.ts';
import type { Segment } from './segment.ts';

/**
 * For each text of a segment: how often it has any form of a term, and what the best of those counts for.
 * One tally serves segment after segment, since fresh memory costs more than counting does.
 */
export class Tally {
  counts = new Uint32Array();
  weights = new Float32Array();
  isEmpty = true;

  private clear({ rows }: Segment): void {
    const texts = rows.count * TEXTS_PER_ROW;
    if (texts > this.counts.length) {
      this.counts = new Uint32Array(texts);
      this.weights = new Float32Array(texts);
    } else if (!this.isEmpty) {
      this.counts.fill(0);
      this.weights.fill(0);
    }
    this.isEmpty = true;
  }

  private add(text: number, count: number, weight: number): void {
    this.counts[text] = (this.counts[text] ?? 0) + count;
    this.weights[text] = Math.max(this.weights[text] ?? 0, weight);
    this.isEmpty = false;
  }

  count(segment: Segment, forms: Form[]): void {
    this.clear(segment);
    const { texts, counts } = segment.countsOf(forms);
    for (let at = 0; at < texts.length; at++) {
      let whole = 0;
      let begun = 0;
      let best = 0;
      for (let form = 0; form < forms.length; form++) {
        const count = counts[at * forms.length + form];
        if (!count) continue;
        const { isPrefix, weight } = forms[form] as Form;
        if (isPrefix) begun += count;
        else whole += count;
        best = Math.max(best, weight);
      }
      // A prefix finds the whole words again.
      this.add(texts[at] ?? 0, Math.max(whole, begun), best);
    }
  }

  /** Takes each form as once in a text that has it, which costs a third of what counting does. */
  spot(segment: Segment, forms: Form[]): void {
    this.clear(segment);
    for (const [form, texts] of segment.textsWith(forms).entries()) {
      const { isPrefix, weight } = forms[form] as Form;
      for (let at = 0; at < texts.length; at++) {
        const text = texts[at] ?? 0;
        if (!(isPrefix && this.counts[text])) this.add(text, 1, weight);
      }
    }
  }
}
