import { randomUUID } from 'node:crypto';
import { UserError } from '../../core/errors.ts';
import { ModelError, orFailure, type Picture } from '../../core/model.ts';
import { shorten, storable } from '../../core/text.ts';
import type { Upload } from '../../features/sources/index.ts';
import { MAX_PICTURES } from '../../features/tasks/index.ts';
import { preparationFor } from '../../jobs/runtime.ts';
import { mediaKindOf, preparePicture } from '../../services/media/index.ts';
import { isPdf, whyForeign } from '../../services/reading/sniff.ts';
import type { Attachment } from '../platform.ts';
import type { Door, Visit } from './door.ts';

export interface Unpacked {
  uploads: Upload[];
  pictures: (Picture & { id: string })[];
  /** What the voice messages say. */
  heard: string[];
  /** Attachments that could not be used. The rest of the message still counts. */
  problems: UserError[];
}

async function hear({ runtime }: Door, { ctx }: Visit, audio: Upload): Promise<string> {
  const { models } = preparationFor(runtime, ctx, new AbortController().signal);
  const words = await orFailure(models.transcribe(audio));
  if (words instanceof ModelError)
    throw new UserError(`I could not transcribe that: ${words.message}. Please type it.`);
  if (!words.trim()) throw new UserError('I heard no words in that voice message.');
  return words.trim();
}

const cannotUse = ({ name }: Upload, why: string) =>
  new UserError(`I cannot use ${shorten(name, 100)}: ${why}.`);

/** Downloads attachments and sorts them by their content. */
export async function unpack(door: Door, visit: Visit, attachments: Attachment[]): Promise<Unpacked> {
  const unpacked: Unpacked = { uploads: [], pictures: [], heard: [], problems: [] };

  async function take({ name, isVoice, download }: Attachment): Promise<unknown> {
    const file = { id: randomUUID(), name: storable(name), bytes: await download() };
    if (isVoice) return unpacked.heard.push(await hear(door, visit, file));
    if (isPdf(file.bytes)) return unpacked.uploads.push(file);

    const kind = mediaKindOf(file.bytes);
    // A talk or a podcast is not the user's own words.
    if (kind === 'audio') throw cannotUse(file, 'I listen only to voice messages, not to audio files');
    if (kind === 'image') {
      if (unpacked.pictures.length === MAX_PICTURES)
        throw cannotUse(file, `I look at ${MAX_PICTURES} images at a time`);
      const picture = await preparePicture(file.bytes).catch((error) => {
        throw error instanceof UserError ? cannotUse(file, error.message) : error;
      });
      return unpacked.pictures.push({ ...picture, id: file.id });
    }
    const why = whyForeign(file.bytes);
    if (why) throw cannotUse(file, why);
    return unpacked.uploads.push(file);
  }

  for (const attachment of attachments) {
    await take(attachment).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      unpacked.problems.push(error);
    });
  }
  return unpacked;
}
