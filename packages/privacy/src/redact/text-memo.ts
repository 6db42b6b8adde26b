/** V8 hashes longer strings by length alone, so many of one length would be compared with each other. */
const LONGEST_HASHED = 16_383;

const slotOf = (text: string): number => text.length * 64 + (text.charCodeAt(text.length >> 1) % 64 || 0);

/**
 * Remembers what was worked out for a text. Text recurs: a call holds its arguments twice, and files are read again.
 * Hashing one costs far more than comparing it, so the first of each length and middle letter is only compared.
 */
export class TextMemo<Value> {
  private readonly firsts = new Map<number, [text: string, value: Value]>();
  private readonly others = new Map<string, Value>();

  get(text: string): Value | undefined {
    const first = this.firsts.get(slotOf(text));
    return first && (first[0] === text ? first[1] : this.others.get(text));
  }

  set(text: string, value: Value): void {
    if (!this.firsts.has(slotOf(text))) this.firsts.set(slotOf(text), [text, value]);
    else if (text.length <= LONGEST_HASHED) this.others.set(text, value);
  }
}
