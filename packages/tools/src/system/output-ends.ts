// Keeps the start and the end of a stream of any length, in bounded memory.

const LINE_FEED = 0x0a;

export class OutputEnds {
  readonly #endBytes: number;
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #total = 0;
  #tailBytes = 0;

  /** `endBytes` is how much to keep of each end. */
  constructor(endBytes: number) {
    this.#endBytes = endBytes;
  }

  push(chunk: Buffer): void {
    const isHead = this.#total < this.#endBytes;
    this.#total += chunk.length;
    (isHead ? this.#head : this.#tail).push(chunk);
    if (!isHead) this.#tailBytes += chunk.length;
    while (this.#tail[0] && this.#tailBytes - this.#tail[0].length >= this.#endBytes) {
      this.#tailBytes -= this.#tail.shift()?.length ?? 0;
    }
  }

  toBuffer(): Buffer {
    const [head, tail] = [Buffer.concat(this.#head), Buffer.concat(this.#tail)];
    if (head.length + tail.length === this.#total) return Buffer.concat([head, tail]);
    // Whole lines where there are any: half a secret would not be recognised, and so not masked.
    const start = head.subarray(0, head.lastIndexOf(LINE_FEED) + 1 || head.length);
    const end = tail.subarray(tail.subarray(0, -1).indexOf(LINE_FEED) + 1);
    const note = `[${this.#total - start.length - end.length} bytes of output were not kept]\n`;
    return Buffer.concat([start, Buffer.from(note), end]);
  }
}
