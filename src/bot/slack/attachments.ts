import { fetch, type Response } from 'undici';
import { UserError } from '../../core/errors.ts';
import { MAX_SOURCE_BYTES } from '../../core/reading.ts';
import type { Attachment } from '../platform.ts';
import type { Api } from './api.ts';
import type { SlackFile } from './payloads.ts';
import { dispatcher, isSlacks } from './transport.ts';

const DOWNLOAD_TIMEOUT_MS = 120_000;
const MAX_REQUESTS = 4;
/** Slack hands some downloads on to these hosts of its own, which need no token. */
const FILE_HOSTS = /^https:\/\/([\w-]+\.)*slack-(files|edge)\.com\//;

const PROBLEMS = {
  large: `is over the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB. Please send a smaller file or a part.`,
  elsewhere: 'is not kept in this Slack workspace, so I cannot fetch it. Please upload the file itself.',
  gone: 'is no longer in Slack. Please attach it again.',
  closed: 'is closed to me. The app needs the scope files:read: add it and reinstall the app.',
  failed: 'could not be downloaded from Slack. Please attach it again.',
};

export function toAttachment(api: Api, file: SlackFile): Attachment {
  const problem = (kind: keyof typeof PROBLEMS) => new UserError(`${file.name} ${PROBLEMS[kind]}`);

  /** Follows redirects by hand, so that the token goes to Slack alone. */
  async function request(signal: AbortSignal): Promise<Response> {
    let url = file.url_private_download ?? file.url_private ?? '';
    for (let count = 0; count < MAX_REQUESTS; count++) {
      const takesToken = isSlacks(url, api.config);
      if (!takesToken && !FILE_HOSTS.test(url)) throw problem('elsewhere');
      const headers = takesToken ? { authorization: `Bearer ${api.token}` } : undefined;
      const response = await fetch(url, { headers, redirect: 'manual', dispatcher, signal }).catch(
        () => null,
      );
      if (!response) continue;
      // Without the scope, Slack answers with its sign-in page.
      const isPage =
        response.headers.get('content-type')?.startsWith('text/html') &&
        !response.headers.has('content-disposition');
      if (response.ok && !isPage) return response;
      await response.body?.cancel();
      if (response.ok || response.status === 403) throw problem('closed');
      if (response.status === 404) throw problem('gone');
      url = new URL(response.headers.get('location') ?? url, url).href;
    }
    throw problem('failed');
  }

  async function download(): Promise<Uint8Array> {
    if (file.size > MAX_SOURCE_BYTES) throw problem('large');
    const { body } = await request(AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS));
    const chunks: Uint8Array[] = [];
    let room = MAX_SOURCE_BYTES;
    for await (const chunk of body ?? []) {
      room -= chunk.length;
      if (room < 0) throw problem('large');
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  return {
    name: file.name,
    size: file.size,
    isVoice: file.subtype === 'slack_audio',
    download: () =>
      download().catch((error) => Promise.reject(error instanceof UserError ? error : problem('failed'))),
  };
}
