import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf, UserError } from '../../core/errors.ts';
import { MAX_SOURCE_BYTES } from '../../core/reading.ts';
import type { Attachment } from '../platform.ts';

/** A terminal cannot record, so a recording stands in for a voice message. */
const RECORDING = /\.(ogg|opus|m4a|mp3|wav)$/i;

/** As it is typed, and as terminals paste a file that is dropped on them: quoted, escaped or as an address. */
function spellingsOf(text: string): string[] {
  const bare = text.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=[/\\])/, () => homedir());
  const address =
    /^file:\/\/\//.test(bare) && !/%(2f|5c|(?![\da-f]{2}))/i.test(bare) ? [fileURLToPath(bare)] : [];
  return [bare, bare.replace(/\\(.)/g, '$1'), ...address];
}

/** The file that a text names, if it names one. */
export async function localFile(text: string): Promise<Attachment | null> {
  for (const path of spellingsOf(text.trim())) {
    const found = await stat(path).catch(() => null);
    if (!found?.isFile()) continue;
    const name = basename(path);
    async function download(): Promise<Uint8Array> {
      if (found && found.size > MAX_SOURCE_BYTES) {
        throw new UserError(
          `${name} is larger than the ${MAX_SOURCE_BYTES / 2 ** 20} MB that I read. Send a part of it.`,
        );
      }
      return readFile(path).catch((error) => {
        throw new UserError(`I cannot open ${name} (${messageOf(error)}).`);
      });
    }
    return { name, size: found.size, isVoice: RECORDING.test(name), download };
  }
  return null;
}
