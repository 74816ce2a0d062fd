// Writes a zip file with no compression, as PKWARE's APPNOTE.TXT describes it. Python could do
// this, but the learner must get their work even when Python is stuck or has not loaded.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});
const crc32 = (bytes) => ~bytes.reduce((crc, b) => CRC_TABLE[(crc ^ b) & 255] ^ (crc >>> 8), -1);

const u16 = (...numbers) => numbers.flatMap((n) => [n & 255, (n >>> 8) & 255]);
const u32 = (...numbers) => numbers.flatMap((n) => u16(n, n >>> 16));
const [VERSION, UTF8_NAMES, STORED] = [20, 0x800, 0];

/** A Blob that holds each `[name, bytes]`. */
export function zip(files, now = new Date()) {
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  const [parts, directory] = [[], []];
  let offset = 0;
  for (const [text, bytes] of files) {
    const name = new TextEncoder().encode(text);
    const about = [
      ...u16(VERSION, UTF8_NAMES, STORED, time, date),
      ...u32(crc32(bytes), bytes.length, bytes.length),
      ...u16(name.length, 0),
    ];
    const header = Uint8Array.of(...u32(0x04034b50), ...about, ...name);
    directory.push(...u32(0x02014b50), ...u16(VERSION), ...about);
    directory.push(...u16(0, 0, 0), ...u32(0, offset), ...name);
    parts.push(header, bytes);
    offset += header.length + bytes.length;
  }
  const end = [...u32(0x06054b50), ...u16(0, 0, files.length, files.length)];
  end.push(...u32(directory.length, offset), ...u16(0));
  return new Blob([...parts, Uint8Array.from([...directory, ...end])], { type: "application/zip" });
}
