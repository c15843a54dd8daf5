import { UserError } from '../../core/errors.ts';
import type { Picture } from '../../core/model.ts';
import { formatOf } from './format.ts';

/** Providers scale anything larger down themselves. */
const LONG_SIDE_PIXELS = 1568;
/** Room for a 108-megapixel phone camera. */
const MAX_INPUT_PIXELS = 120e6;
/** Past this a PNG is a photo, which JPEG holds in far less. */
const MAX_PNG_BYTES = 1e6;
const DECODE_SECONDS = 20;

const SEND_ANOTHER = 'send it as a JPEG or PNG, or send a screenshot';
const UNREADABLE: Record<string, string> = {
  heic: `it is a HEIC photo, which cannot be read (${SEND_ANOTHER})`,
  svg: `it is an SVG drawing, which cannot be read (${SEND_ANOTHER})`,
  bmp: `it is a BMP image, which cannot be read (${SEND_ANOTHER})`,
};

/**
 * An image as any model that can see takes it: upright, small, opaque, and without the place and time that a
 * camera records. A `UserError` has a clause that can follow the file's name and a colon.
 */
export async function preparePicture(bytes: Uint8Array): Promise<Picture> {
  const format = formatOf(bytes);
  if (format?.kind !== 'image') throw new UserError(`it is not an image of a known kind (${SEND_ANOTHER})`);
  const reason = UNREADABLE[format.extension];
  if (reason) throw new UserError(reason);

  // The native library is slow to load, and most runs see no image.
  const { default: sharp } = await import('sharp');
  try {
    // Phones write JPEGs that draw warnings and are whole.
    const { data, info } = await sharp(bytes, { limitInputPixels: MAX_INPUT_PIXELS, failOn: 'error' })
      .timeout({ seconds: DECODE_SECONDS })
      .autoOrient()
      .resize(LONG_SIDE_PIXELS, LONG_SIDE_PIXELS, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .toColourspace('srgb')
      .raw()
      .toBuffer({ resolveWithObject: true });
    const pixels = () =>
      sharp(data, { raw: { width: info.width, height: info.height, channels: info.channels } });

    // JPEG smears the thin lines and small print of figures and screenshots.
    const png = format.extension === 'jpg' ? undefined : await pixels().png().toBuffer();
    if (png && png.length <= MAX_PNG_BYTES) return { mediaType: 'image/png', bytes: png };
    return { mediaType: 'image/jpeg', bytes: await pixels().jpeg({ quality: 85 }).toBuffer() };
  } catch (cause) {
    const clause = /pixel limit|timeout/i.test(String(cause))
      ? 'it has too many pixels (send a smaller copy, or a screenshot)'
      : 'the image is damaged or incomplete (send it again)';
    throw new UserError(clause, { cause });
  }
}
