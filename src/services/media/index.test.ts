import { randomBytes } from 'node:crypto';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { UserError } from '../../core/errors.ts';
import { mediaKindOf, preparePicture } from './index.ts';

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const box = (type: string, content: string) =>
  `\0\0\0${String.fromCharCode(content.length + 8)}${type}${content}`;
const track = (handler: string) => box('trak', box('mdia', box('hdlr', `${'\0'.repeat(8)}${handler}`)));
const mp4 = (...handlers: string[]) =>
  box('ftyp', 'isom\0\0\0\0mp41') + box('mdat', 'hdlr vide') + box('moov', handlers.map(track).join(''));
const webm = (tracks: string) => `\x1aE\xDF\xA3webm${tracks}\x1FC\xB6u\x86\x85V_VP8`;
const HEIC = box('ftyp', 'heic\0\0\0\0mif1');
const SVG = '<?xml version="1.0"?>\n<!-- A figure -->\n<svg xmlns="http://www.w3.org/2000/svg"/>';
const plain = (width: number, height: number, background = '#c00') =>
  sharp({ create: { width, height, channels: 4, background } });

test.each([
  ['Ogg Opus', 'audio', 'OggS\0\x02OpusHead'],
  ['Ogg Theora', null, 'OggS\0\x02\x80theora'],
  ['sound in MP4', 'audio', mp4('soun')],
  ['a film in MP4', null, mp4('soun', 'vide')],
  ['half an MP4', null, mp4('soun').slice(0, 45)],
  ['sound in WebM', 'audio', webm('\x86\x86A_OPUS')],
  ['a film in WebM', null, webm('\x86\x86A_OPUS\x86\x85V_VP9')],
  ['MP3', 'audio', '\xFF\xFB\x90\0'],
  ['WAV', 'audio', 'RIFF\0\0\0\0WAVEfmt '],
  ['AVI', null, 'RIFF\0\0\0\0AVI LIST'],
  ['HEIC', 'image', HEIC],
  ['SVG', 'image', SVG],
  ['UTF-16 text', null, '\xFF\xFEH\0i\0'],
  ['a note on ID3', null, 'ID3 builds a decision tree.'],
  ['a note on BM25', null, 'BM25 ranks documents by their terms.'],
  ['nothing', null, ''],
])('%s is %s', (_, kind, content) => {
  expect(mediaKindOf(latin1(content))).toBe(kind);
});

test('a photo is turned upright, scaled down and stripped of its metadata', async () => {
  const photo = plain(2000, 100)
    .withMetadata({ orientation: 6 })
    .withExifMerge({ IFD0: { Artist: 'Someone' } });
  const { mediaType, bytes } = await preparePicture(await photo.jpeg().toBuffer());
  const metadata = await sharp(bytes).metadata();
  expect(mediaType).toBe('image/jpeg');
  expect(metadata).toMatchObject({ format: 'jpeg', width: 78, height: 1568 });
  expect(metadata.exif).toBeUndefined();
});

test.each(['png', 'webp', 'gif', 'avif'] as const)(
  'a transparent %s keeps its size, on white',
  async (format) => {
    const { mediaType, bytes } = await preparePicture(await plain(8, 6, '#0000').toFormat(format).toBuffer());
    expect(mediaType).toBe('image/png');
    expect(await sharp(bytes).raw().toBuffer()).toEqual(Buffer.alloc(8 * 6 * 3, 255));
  },
);

test('a photo in a PNG becomes a JPEG', async () => {
  const noise = sharp(randomBytes(600 * 600 * 3), { raw: { width: 600, height: 600, channels: 3 } });
  const { mediaType, bytes } = await preparePicture(await noise.png({ compressionLevel: 0 }).toBuffer());
  expect([mediaType, (await sharp(bytes).metadata()).format]).toEqual(['image/jpeg', 'jpeg']);
});

test('what cannot be read is refused with a reason', async () => {
  const png = await plain(64, 64).png().toBuffer();
  const bomb = await plain(8, 8).jpeg().toBuffer();
  // The frame's header now claims 20,000 pixels each way.
  bomb.writeUInt32BE(0x4e204e20, bomb.indexOf(latin1('\xFF\xC0')) + 5);
  for (const [bytes, reason] of [
    [latin1(HEIC), 'HEIC'],
    [latin1(SVG), 'SVG'],
    [latin1('Plain words'), 'not an image'],
    [png.subarray(0, png.length / 2), 'damaged'],
    [bomb, 'too many pixels'],
  ] as const) {
    const error = await preparePicture(bytes).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toContain(reason);
  }
});
