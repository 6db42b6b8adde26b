import { KINDS, type Kind, type Searcher } from '../documents.ts';

/** What ranking needs to know of a document. One with secrets has a row for each searcher, and any other has one. */
export interface Row {
  number: number;
  length: number;
  kind: Kind;
  isResult: boolean;
  isCopied: boolean;
  onlyFor: Searcher | undefined;
}

/** The texts of a row in the full-text index: what was said, the output, and the parts of their identifiers. */
export const TEXTS_PER_ROW = 3;

const NUMBERS_PER_ROW = 3;
const FLAGS = { copied: 1, result: 2, owner: 4, model: 8 };
const FLAG_BITS = 4;

export const packRow = ({ number, length, kind, isResult, isCopied, onlyFor }: Row): number[] => [
  number,
  length,
  (KINDS.indexOf(kind) << FLAG_BITS) |
    (isCopied ? FLAGS.copied : 0) |
    (isResult ? FLAGS.result : 0) |
    (onlyFor ? FLAGS[onlyFor] : 0),
];

/** The flags of the rows that a search must not see. */
export const hiddenFrom = (searcher: Searcher, skipsCopied: boolean): number =>
  (searcher === 'owner' ? FLAGS.model : FLAGS.owner) | (skipsCopied ? FLAGS.copied : 0);

/** Packed rows, in the order of their documents. */
export class Rows {
  constructor(readonly numbers: Uint32Array) {}

  get count(): number {
    return this.numbers.length / NUMBERS_PER_ROW;
  }

  private flagsOf(row: number): number {
    return this.numbers[row * NUMBERS_PER_ROW + 2] ?? 0;
  }

  documentOf(row: number): number {
    return this.numbers[row * NUMBERS_PER_ROW] ?? 0;
  }

  lengthOf(row: number): number {
    return this.numbers[row * NUMBERS_PER_ROW + 1] ?? 0;
  }

  /** As its position in `KINDS`. */
  kindOf(row: number): number {
    return this.flagsOf(row) >> FLAG_BITS;
  }

  isResult(row: number): boolean {
    return this.isAnyOf(row, FLAGS.result);
  }

  isAnyOf(row: number, flags: number): boolean {
    return (this.flagsOf(row) & flags) > 0;
  }

  /** The first row of a document, or the end of the rows. */
  firstOf(number: number): number {
    let low = 0;
    let high = this.count;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.documentOf(middle) < number) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
