// Writes zips byte by byte, with the names, flags and false sizes that a sound writer would refuse.
import { crc32, deflateRawSync } from "node:zlib";

export interface RawEntry {
  name: string | Buffer;
  content?: string | Buffer;
  flags?: number;
  mode?: number;
  size?: number;
  checksum?: number;
}

const PACKED_NOTHING = deflateRawSync("");

export function rawZip(entries: RawEntry[]): Buffer {
  const bodies: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const entry of entries) {
    const [name, content] = [Buffer.from(entry.name), Buffer.from(entry.content ?? "")];
    const { flags = 0, mode = 0, size = content.length, checksum = crc32(content) } = entry;
    const packed = content.length > 0 ? deflateRawSync(content) : PACKED_NOTHING;
    const shared = [u16(20, flags, 8, 0, 33), u32(checksum, packed.length, size), u16(name.length, 0)];
    const body = Buffer.concat([u32(0x04034b50), ...shared, name, packed]);
    directory.push(u32(0x02014b50), u16(20), ...shared, u16(0, 0, 0), u32(mode * 0x10000, offset), name);
    bodies.push(body);
    offset += body.length;
  }
  const index = Buffer.concat(directory);
  const end = [u32(0x06054b50), u16(0, 0, entries.length, entries.length), u32(index.length, offset), u16(0)];
  return Buffer.concat([...bodies, index, ...end]);
}

const u16 = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
const u32 = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

let gbkCodes: Map<string, number[]> | undefined;

/** Node decodes GBK but cannot encode it, so the table is made by decoding every pair of bytes. */
export function gbk(text: string): Buffer {
  if (!gbkCodes) {
    const decoder = new TextDecoder("gbk");
    gbkCodes = new Map();
    for (let lead = 0x81; lead < 0xff; lead++) {
      for (let trail = 0x40; trail < 0xff; trail++) {
        gbkCodes.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);
      }
    }
  }
  return Buffer.from([...text].flatMap((character) => gbkCodes?.get(character) ?? character.charCodeAt(0)));
}
