import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { decode } from '@vibe-replay/platform';

/** A protobuf message read without its schema. An absent or mistyped field is empty, as zero values are left out. */
export class Proto {
  private readonly values = new Map<number, (Uint8Array | number)[]>();

  constructor(bytes: Uint8Array = new Uint8Array()) {
    const reader = new BinaryReader(bytes);
    try {
      while (reader.pos < reader.len) {
        const [field, type] = reader.tag();
        if (!this.values.has(field)) this.values.set(field, []);
        if (type === WireType.LengthDelimited) this.values.get(field)?.push(reader.bytes());
        else if (type === WireType.Varint) this.values.get(field)?.push(Number(reader.int64()));
        else reader.skip(type, field);
      }
    } catch {
      // Bytes that are not a message have no fields.
      this.values.clear();
    }
  }

  has(field: number): boolean {
    return this.values.has(field);
  }

  /** The first of these fields that is present: the case of a `oneof`. */
  which(fields: Iterable<number>): number | undefined {
    return [...fields].find((field) => this.has(field));
  }

  allBytes(field: number): Uint8Array[] {
    return (this.values.get(field) ?? []).filter((value) => typeof value !== 'number');
  }

  all(field: number): Proto[] {
    return this.allBytes(field).map((bytes) => new Proto(bytes));
  }

  at(field: number): Proto {
    return new Proto(this.allBytes(field).at(-1));
  }

  texts(field: number): string[] {
    return this.allBytes(field).map(decode);
  }

  text(field: number): string | undefined {
    return this.texts(field).at(-1);
  }

  number(field: number): number | undefined {
    return this.values.get(field)?.findLast((value) => typeof value === 'number');
  }

  /** Binary ids, in lower-case hex. */
  ids(field: number): string[] {
    return this.allBytes(field).map((bytes) => Buffer.from(bytes).toString('hex'));
  }
}
