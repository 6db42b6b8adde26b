import { Groups } from './word-pages.ts';

/** For each text of a segment: how often it has any form of a term, and what the best of those counts for. */
export class Tally {
  counts = new Uint32Array();
  weights = new Float32Array();
  isEmpty = true;

  /** One tally serves segment after segment, since fresh memory costs more than counting does. */
  clear(texts: number): void {
    if (texts > this.counts.length) {
      this.counts = new Uint32Array(texts);
      this.weights = new Float32Array(texts);
    } else if (!this.isEmpty) {
      this.counts.fill(0);
      this.weights.fill(0);
    }
    this.isEmpty = true;
  }

  add(text: number, count: number, weight: number): void {
    this.counts[text] = (this.counts[text] ?? 0) + count;
    this.weights[text] = Math.max(this.weights[text] ?? 0, weight);
    this.isEmpty = false;
  }

  addEntries(entries: Uint8Array, weight: number): void {
    for (const group = new Groups(entries); group.next(); ) this.add(group.text, group.count, weight);
  }
}
