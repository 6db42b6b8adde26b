// Made-up prose, code and logs. As in real text, a few words are common and most are rare, and no line comes twice.

const GRAMMAR = 'the to a and of is in it that for with this not on we now so when be from but did an why as if'.split(
  ' ',
);
const TERMS = `file test error session value name user data type result path list request state hook config id line
  change return check build event message key call index client server token time update query cache status field page
  order item route input output model table view handler option schema record count response context service store
  account limit format password header version branch worker queue job task import export secret address price cart
  login retry timeout parser stream buffer filter report column migration email role team project setting`.split(/\s+/);
const SYLLABLES = [...'bcdfglmnprstv'].flatMap((first) => ['a', 'e', 'i', 'o', 'an', 'er'].map((rest) => first + rest));

function madeUpWord(number) {
  const syllable = SYLLABLES[number % SYLLABLES.length];
  return number < SYLLABLES.length ? syllable : syllable + madeUpWord(Math.floor(number / SYLLABLES.length));
}

const WORDS = [...TERMS, ...Array.from({ length: 50_000 }, (_, n) => madeUpWord(n + SYLLABLES.length))];

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** The same seed gives the same text on every machine. */
export class Text {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  /** From 0 up to 1, by xorshift. */
  random() {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  below(limit) {
    return Math.floor(this.random() * limit);
  }

  /** Mostly near `least`, and now and then near `most`. */
  size(least, most) {
    return Math.floor(least * (most / least) ** (this.random() ** 1.5));
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  many(count, make) {
    return Array.from({ length: count }, (_, index) => make(index));
  }

  hex(length) {
    return this.many(length, () => '0123456789abcdef'[this.below(16)]).join('');
  }

  uuid() {
    return `${this.hex(8)}-${this.hex(4)}-4${this.hex(3)}-8${this.hex(3)}-${this.hex(12)}`;
  }

  word() {
    return WORDS[this.size(4, WORDS.length) - 4];
  }

  name() {
    return this.word() + capitalised(this.word());
  }

  phrase(length) {
    return this.many(length, () => (this.random() < 0.4 ? this.pick(GRAMMAR) : this.word())).join(' ');
  }

  prose(sentences) {
    const sentence = () =>
      capitalised(this.phrase(5 + this.below(12))) + (this.below(4) ? '.' : ` — \`${this.name()}\`.`);
    return this.many(sentences, (index) => sentence() + (index % 3 === 2 ? '\n\n' : ' '))
      .join('')
      .trim();
  }

  /** One line, unlike any other. */
  statement() {
    switch (this.below(8)) {
      case 0:
        return `  // ${capitalised(this.phrase(9))}.`;
      case 1:
        return `  if (!${this.name()}.${this.word()}) throw new Error('${this.phrase(5)}');`;
      case 2:
        return `  expect(${this.name()}(${this.word()})).toEqual({ count: ${this.below(1000)} });`;
      case 3:
        return `  ${this.word()}.${this.name()} = { ${this.word()}: ${this.name()}, label: "${this.word()}" };`;
      default:
        return `  const ${this.name()} = await ${this.word()}.${this.name()}(${this.word()}, ${this.below(100)});`;
    }
  }

  /** Functions of ten lines, whose last lines are all alike, as a diff meets them. */
  code(length) {
    const opening = () => `export async function ${this.name()}(${this.word()}, ${this.name()}) {`;
    return this.many(length, (n) => (n % 10 === 0 ? opening() : (['}', ''][(n % 10) - 8] ?? this.statement())));
  }

  log(length) {
    const level = () => this.pick(['info', 'info', 'debug', 'warn']);
    return this.many(length, () => `[${level()}] ${this.name()}: ${this.phrase(6)} (${this.below(900)} ms)`).join('\n');
  }
}
