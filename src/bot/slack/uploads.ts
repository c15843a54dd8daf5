import { fetch } from 'undici';
import { z } from 'zod';
import type { Log } from '../../core/log.ts';
import { drawEquation } from '../maths/picture.ts';
import type { Api } from './api.ts';
import { reasonOf } from './failures.ts';
import { Recent } from './recent.ts';
import { dispatcher } from './transport.ts';

const UPLOAD_TIMEOUT_MS = 60_000;

const ticketSchema = z.object({ upload_url: z.url(), file_id: z.string() });

/** The file is shared nowhere until a message names its id, so an upload that is repeated shows nothing twice. */
export async function upload(api: Api, filename: string, body: Uint8Array): Promise<string> {
  const ticket = await api.call('files.getUploadURLExternal', { filename, length: body.length });
  const { upload_url, file_id } = ticketSchema.parse(ticket);
  const signal = AbortSignal.timeout(UPLOAD_TIMEOUT_MS);
  const response = await fetch(upload_url, { method: 'POST', body, dispatcher, signal });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`The upload failed with HTTP ${response.status}`);
  await api.call('files.completeUploadExternal', { files: [{ id: file_id, title: filename }] });
  return file_id;
}

/** Gives the file ids of equations by their TeX. One that is left out shows as text. */
export function createPictures(api: Api, log: Log) {
  const uploaded = new Recent<string>();

  async function idOf(channel: string, tex: string): Promise<[string, string][]> {
    const key = `${channel} ${tex}`;
    try {
      const picture = uploaded.has(key) ? null : await drawEquation(tex);
      if (picture) uploaded.set(key, await upload(api, 'equation.png', picture.png));
    } catch (error) {
      log.debug({ reason: reasonOf(error) }, 'Could not upload an equation');
    }
    const id = uploaded.get(key);
    return id ? [[tex, id]] : [];
  }

  return async (channel: string, equations: string[] = []): Promise<Map<string, string>> =>
    new Map((await Promise.all([...new Set(equations)].map((tex) => idOf(channel, tex)))).flat());
}
