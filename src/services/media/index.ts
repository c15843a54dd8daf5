import { formatOf } from './format.ts';

export { formatOf } from './format.ts';
export { preparePicture } from './picture.ts';

/** By content. Video is null, and an image that `preparePicture` refuses, such as HEIC, is still an image. */
export function mediaKindOf(bytes: Uint8Array): 'image' | 'audio' | null {
  return formatOf(bytes)?.kind ?? null;
}
