import { typesetInThread } from './thread.ts';
import { wrapEquation } from './wrap.ts';

const MAX_TEX = 2000;
/** Sizes are in ex, the height of an x. A phone shows this width at about the size of its text. */
const PHONE_WIDTH = 42;
const MAX_WIDTH = 150;
const MAX_HEIGHT = 100;
const MARGIN = 1.6;
const PIXELS_PER_EX = 22;
const INK = '#16181d';
const PAPER = '#ffffff';

/** A display equation on its own white ground, so that it reads on any theme. Null if it cannot be drawn. */
export async function drawEquation(tex: string): Promise<{ png: Uint8Array } | null> {
  if (tex.length > MAX_TEX) return null;
  try {
    const drawing = await fitted(tex);
    if (!drawing || drawing.width > MAX_WIDTH || drawing.height > MAX_HEIGHT) return null;
    // Chat apps stretch or shrink a picture to the screen, so one width keeps the letters at one size.
    const width = Math.max(drawing.width, PHONE_WIDTH) + 2 * MARGIN;
    const height = drawing.height + 2 * MARGIN;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" color="${INK}"
        width="${Math.round(width * PIXELS_PER_EX)}" height="${Math.round(height * PIXELS_PER_EX)}">
      <style>[data-line], [data-frame] { stroke-width: 70px; fill: none }</style>
      <rect width="100%" height="100%" fill="${PAPER}"/>
      <svg x="${(width - drawing.width) / 2}" y="${MARGIN}" width="${drawing.width}" height="${drawing.height}"
        viewBox="${drawing.viewBox}" overflow="visible">${drawing.shapes}</svg>
    </svg>`;
    const { default: sharp } = await import('sharp');
    return { png: await sharp(Buffer.from(svg)).flatten({ background: PAPER }).png().toBuffer() };
  } catch {
    // Whatever went wrong, the equation can still be shown as text.
    return null;
  }
}

/** The pictures of those equations that can be drawn, by their TeX. */
export async function drawEquations(equations: string[] = []): Promise<Map<string, Uint8Array>> {
  const pictures = new Map<string, Uint8Array>();
  for (const tex of equations) {
    const picture = await drawEquation(tex);
    if (picture) pictures.set(tex, picture.png);
  }
  return pictures;
}

/** A wide equation goes over several lines, if that makes it clearly narrower. */
async function fitted(tex: string) {
  const whole = await typesetInThread(tex);
  if (!whole || whole.width <= PHONE_WIDTH * 1.2) return whole;
  const wrapped = await typesetInThread(wrapEquation(tex, Math.ceil(whole.width / PHONE_WIDTH)));
  return wrapped && wrapped.width < whole.width * 0.85 ? wrapped : whole;
}
