import { fetch } from 'undici';
import { UserError } from '../../core/errors.ts';
import { MAX_SOURCE_BYTES } from '../../core/reading.ts';
import type { Attachment } from '../platform.ts';
import { insist } from './api.ts';
import type { DiscordFile } from './payloads.ts';
import { dispatcher } from './transport.ts';

const DOWNLOAD_TIMEOUT_MS = 120_000;

/** `refetch` gives the files of the message anew, with addresses that have not expired. */
export function toAttachment(file: DiscordFile, refetch?: () => Promise<DiscordFile[]>): Attachment {
  async function download(): Promise<Uint8Array> {
    if (file.size > MAX_SOURCE_BYTES) throw tooLarge(file);
    const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);
    try {
      let bytes = await fetchFile(file, signal);
      if (!bytes) {
        const fresh = (await refetch?.())?.find(({ id }) => id === file.id);
        bytes = fresh && (await fetchFile(fresh, signal));
      }
      if (!bytes) throw new UserError(`Discord no longer has ${file.filename}. Please attach it again.`);
      return bytes;
    } catch (error) {
      if (error instanceof UserError) throw error;
      const problem = signal.aborted ? 'took over two minutes to download' : 'could not be downloaded';
      throw new UserError(`${file.filename} ${problem} from Discord. Please attach it again.`, {
        cause: error,
      });
    }
  }
  return { name: file.filename, size: file.size, download };
}

/** Gives nothing if the address has expired or the file is gone. */
async function fetchFile(file: DiscordFile, signal: AbortSignal): Promise<Uint8Array | undefined> {
  const response = await insist(async () => {
    const attempt = await fetch(file.url, { dispatcher, signal });
    if (!attempt.ok) await attempt.body?.cancel();
    if (attempt.status >= 500 || attempt.status === 429) throw new Error(`HTTP ${attempt.status}`);
    return attempt;
  });
  if (!response.ok) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  const collect = (chunk: Uint8Array) => {
    size += chunk.length;
    if (size > MAX_SOURCE_BYTES) throw tooLarge(file);
    chunks.push(chunk);
  };
  await response.body?.pipeTo(new WritableStream({ write: collect }));
  return Buffer.concat(chunks);
}

function tooLarge(file: DiscordFile): UserError {
  const limit = `${MAX_SOURCE_BYTES / 2 ** 20} MB`;
  return new UserError(
    `${file.filename} is over the limit of ${limit}. Please send a smaller file or a part.`,
  );
}
