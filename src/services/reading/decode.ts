import { isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';

const SAMPLE_BYTES = 64 * 1024;
const BYTE_ORDER_MARKS: [hex: string, encoding: string][] = [
  ['efbbbf', 'utf-8'],
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

/** The text of a file or page, with `\n` for every line end. */
export function decode(bytes: Uint8Array, contentType: string | null = null): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const encoding = encodingOf(buffer, contentType);
  // Node's own decoder reads Windows-1252 as Latin-1, which loses quotes and dashes.
  const text = iconv.encodingExists(encoding)
    ? iconv.decode(buffer, encoding)
    : new TextDecoder(encoding).decode(buffer);
  return text.replace(/^\uFEFF+/, '').replace(/\r+\n|[\r\f\v\u0085\u2028\u2029]/g, '\n');
}

function encodingOf(buffer: Buffer, contentType: string | null): string {
  const start = buffer.toString('hex', 0, 4);
  const certain = BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1] ?? unmarkedUtf16(buffer);
  if (certain) return certain;

  const markup = buffer.toString('latin1', 0, SAMPLE_BYTES);
  const declared = [
    /charset\s*=\s*["']?([\w:-]+)/i.exec(contentType ?? ''),
    /<meta[^>]{0,200}charset\s*=\s*["']?([\w:-]+)/i.exec(markup),
    /^<\?xml[^>]+encoding=["']([\w-]+)/.exec(markup),
  ].flatMap((match) => standardName(match?.[1]) ?? []);
  // ISO-2022-JP is all ASCII bytes. Anything else that is valid UTF-8 is UTF-8, whatever it claims.
  if (markup.includes('\x1B$B')) return 'iso-2022-jp';
  if (isUtf8(buffer) || isMostlyUtf8(buffer)) return 'utf-8';
  return declared.find((name) => !name.startsWith('utf-')) ?? guess(buffer);
}

/** The encoding that browsers take a label to mean, such as Windows-1252 for `latin1`. */
function standardName(label: string | undefined): string | null {
  if (!label) return null;
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return iconv.encodingExists(label) ? label.toLowerCase() : null;
  }
}

/** Spaces, digits and line ends put a zero byte on one side only, in any language. */
function unmarkedUtf16(buffer: Buffer): string | null {
  const sample = buffer.subarray(0, 4096);
  const [even = 0, odd = 0] = [0, 1].map(
    (side) => sample.filter((byte, at) => byte === 0 && at % 2 === side).length,
  );
  if (Math.max(even, odd) < Math.max(2, sample.length / 40) || Math.min(even, odd) * 4 > Math.max(even, odd))
    return null;
  // Eight-bit text with stray zeros still has spaces and letters where UTF-16 has the number of a script.
  const highBytes = sample.filter((_, at) => at % 2 === (odd > even ? 1 : 0));
  const spaces = highBytes.filter((byte) => byte === 0x20).length;
  if (spaces > Math.max(even, odd) / 2) return null;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

/** A few broken bytes, as when a teaser was cut inside a character, do not make it another encoding. */
function isMostlyUtf8(buffer: Buffer): boolean {
  const text = buffer.toString('utf8', 0, 16 * SAMPLE_BYTES);
  const broken = text.match(/\uFFFD/g)?.length ?? 0;
  return (text.match(/[\u0080-\uFFFC]/g)?.length ?? 0) > broken * 2;
}

function guess(buffer: Buffer): string {
  // Markup and scripts are English to a detector, so it is shown only the stretches that are not ASCII.
  const stretches = buffer.toString('latin1', 0, 16 * SAMPLE_BYTES).split(/[<>\n]/);
  const sample = stretches
    .filter((stretch) => /[\x80-\xFF]/.test(stretch))
    .join(' ')
    .slice(0, SAMPLE_BYTES);
  const high = sample.match(/[\x80-\xFF]/g)?.length ?? 0;
  const inRuns = sample.match(/[\x80-\xFF]{2,}/g)?.join('').length ?? 0;
  // Lone accents and quotes in a short text are too little to tell Western encodings from their neighbours.
  if (inRuns < high / 2 && high < 30) return 'windows-1252';
  const names = analyse(Buffer.from(sample, 'latin1')).flatMap(({ name }) => standardName(name) ?? []);
  return names.find((name) => !name.startsWith('utf-')) ?? 'windows-1252';
}
