export interface MediaFormat {
  kind: 'image' | 'audio';
  extension: string;
  mediaType: string;
}

const image = (extension: string, type = extension): MediaFormat => ({
  kind: 'image',
  extension,
  mediaType: `image/${type}`,
});
const audio = (extension: string, type = extension): MediaFormat => ({
  kind: 'audio',
  extension,
  mediaType: `audio/${type}`,
});

/** Each pattern is matched against the first 32 bytes in hexadecimal. */
const SIGNATURES: [pattern: RegExp, format: MediaFormat][] = [
  [/^89504e470d0a1a0a/, image('png')],
  [/^ffd8ff/, image('jpg', 'jpeg')],
  [/^474946383[79]61/, image('gif')],
  [/^52494646.{8}57454250/, image('webp')],
  [/^(49492a00|4d4d002a)/, image('tiff')],
  [/^424d.{8}0{8}.{8}(0c|28|6c|7c)000000/, image('bmp')],
  [/^52494646.{8}57415645/, audio('wav')],
  [/^664c6143[08]0/, audio('flac')],
  // Layer III alone, since the sync word of layer I is also UTF-16's byte order mark.
  [/^(4944330[234]00|ff[ef][23ab][1-9a-e])/, audio('mp3', 'mpeg')],
  [/^fff[0189]/, audio('aac')],
];

const SVG = /^(\xEF\xBB\xBF)?(\s|<\?xml[^>]*>|<!--(?:(?!-->).)*-->|<!DOCTYPE svg[^>]*>)*<svg[\s>]/s;
const TRACK_LIST_BYTES = 65_536;

/** Goes by content alone, as names and declared types are often wrong. Video and documents are undefined. */
export function formatOf(bytes: Uint8Array): MediaFormat | undefined {
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const hex = data.toString('hex', 0, 32);
  const text = data.toString('latin1', 0, 2048);
  // Ogg opens with the first page of each of its streams.
  if (text.startsWith('OggS\0')) return /\x80theora|OVP80/.test(text) ? undefined : audio('ogg');
  if (hex.startsWith('1a45dfa3')) return matroskaFormat(data);
  if (hex.startsWith('00') && text.startsWith('ftyp', 4)) return mp4Format(data);
  if (SVG.test(text)) return image('svg', 'svg+xml');
  return SIGNATURES.find(([pattern]) => pattern.test(hex))?.[1];
}

/** The tracks come before the first cluster, each with a codec such as `A_OPUS` or `V_VP9`. */
function matroskaFormat(data: Buffer): MediaFormat | undefined {
  const [header = ''] = data.toString('latin1', 0, TRACK_LIST_BYTES).split('\x1FC\xB6u');
  const kinds = [...header.matchAll(/\x86.{1,8}?([AV])_[A-Z]{2}/gs)].map((codec) => codec[1]);
  return kinds.includes('A') && !kinds.includes('V') ? audio('webm') : undefined;
}

/** Photos, films and recordings share this container, and a recording often has a film's brand. */
function mp4Format(data: Buffer): MediaFormat | undefined {
  const brands: string[] =
    data.toString('latin1', 8, Math.min(data.readUInt32BE(0), 256)).match(/.{4}/gs) ?? [];
  if (brands.includes('avif') || brands.includes('avis')) return image('avif');
  if (brands.some((brand) => /^(hei[cxms]|hev[cx]|mif1)$/.test(brand))) return image('heic');
  const tracks = ['moov', 'trak', 'mdia', 'hdlr']
    .reduce((parents, type) => parents.flatMap((parent) => boxesIn(parent, type)), [data])
    .map((handler) => handler.toString('latin1', 8, 12));
  const soundAlone = tracks.includes('soun') && !tracks.includes('vide');
  return soundAlone || /^M4[AB] $/.test(brands[0] ?? '') ? audio('m4a', 'mp4') : undefined;
}

/** The contents of the boxes of one type. A size of 1 is followed by one of 64 bits, and 0 means the rest. */
function boxesIn(parent: Buffer, type: string): Buffer[] {
  const found: Buffer[] = [];
  for (let at = 0; at + 8 <= parent.length; ) {
    const stated = parent.readUInt32BE(at);
    const header = stated === 1 ? 16 : 8;
    if (at + header > parent.length) break;
    const size = stated === 1 ? Number(parent.readBigUInt64BE(at + 8)) : stated || parent.length - at;
    if (size < header) break;
    if (parent.toString('latin1', at + 4, at + 8) === type)
      found.push(parent.subarray(at + header, at + size));
    at += size;
  }
  return found;
}
