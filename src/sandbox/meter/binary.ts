// The numbers and lists of WebAssembly's binary format: https://webassembly.github.io/spec/core/binary/

/** The meter refuses the module. The message completes the sentence "The module ...". */
export class UnfitModule extends Error {}

export const damaged = () => new UnfitModule('is damaged, or is no WebAssembly module');
export const unsupported = (feature: string) => new UnfitModule(`uses ${feature}, which a bot cannot have`);

export const I32 = 0x7f;
export const I64 = 0x7e;
/** The four numbers, the vector, and plain references to a function or to the host's values. */
const VALUE_TYPES = [I32, I64, 0x7d, 0x7c, 0x7b, 0x70, 0x6f];
const LONGEST_NUMBER = 10;

/** Reads bytes that nobody has checked yet, so it throws rather than pass their end. */
export class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  peek(): number {
    if (this.isDone) throw damaged();
    return this.bytes[this.at] as number;
  }

  byte(): number {
    const byte = this.peek();
    this.at++;
    return byte;
  }

  /** An unsigned LEB128. It also steps over a signed one, whose value nobody here needs. */
  number(): number {
    let value = 0;
    for (let index = 0, scale = 1; index < LONGEST_NUMBER; index++, scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw damaged();
  }

  take(length: number): Uint8Array {
    if (this.at + length > this.bytes.length) throw damaged();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  rest(): Uint8Array {
    return this.take(this.bytes.length - this.at);
  }

  /** Bytes that have their length before them. */
  sized(): Uint8Array {
    return this.take(this.number());
  }

  name(): string {
    return Buffer.from(this.sized()).toString();
  }

  list<Item>(read: (index: number) => Item): Item[] {
    const count = this.number();
    if (count > this.bytes.length - this.at) throw damaged();
    return Array.from({ length: count }, (_, index) => read(index));
  }

  valueType(): number {
    const type = this.byte();
    if (!VALUE_TYPES.includes(type)) throw unsupported('garbage-collected or typed references');
    return type;
  }
}

export type Bytes = Uint8Array | readonly number[];

export const unsigned = (value: number): number[] =>
  value < 128 ? [value] : [(value & 127) | 128, ...unsigned(value >>> 7)];

/** For a value that is not negative. */
export const signed = (value: number): number[] =>
  value < 64 ? [value] : [(value % 128) | 128, ...signed(Math.floor(value / 128))];

export function joined(parts: readonly Bytes[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function sized(...parts: Bytes[]): Uint8Array {
  const contents = joined(parts);
  return joined([unsigned(contents.length), contents]);
}

export const listed = (items: readonly Bytes[]) => joined([unsigned(items.length), ...items]);
