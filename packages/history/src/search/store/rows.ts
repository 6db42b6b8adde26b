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

/** The texts of a row in the pages of words: what was said, the output, and the parts of their identifiers. */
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

/** Packed rows, in the order of their documents. */
export class Rows {
  readonly count: number;

  constructor(private readonly numbers: Uint32Array) {
    this.count = numbers.length / NUMBERS_PER_ROW;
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
    return (this.flagsOf(row) & FLAGS.result) > 0;
  }

  isVisible(row: number, searcher: Searcher, skipsCopied: boolean): boolean {
    return !(
      this.flagsOf(row) &
      ((searcher === 'owner' ? FLAGS.model : FLAGS.owner) | (skipsCopied ? FLAGS.copied : 0))
    );
  }
}
