import type { Config } from '../../core/config.ts';
import { UserError } from '../../core/errors.ts';
import type { Arxiv } from '../arxiv/index.ts';
import type { Download, Visit } from '../web/index.ts';
import { unread } from './assemble.ts';
import type { Extraction } from './extract.ts';
import type { Threads } from './threads.ts';

/** What the reading of one link has at hand. */
export interface Errand {
  config: Config;
  visit: Visit;
  arxiv: Arxiv;
  threads: Threads;
  signal: AbortSignal;
  /** The title of last resort. */
  name: string;
}

export function extractDownload(errand: Errand, download: Download): Promise<Extraction> {
  const { bytes, contentType, url, fileName } = download;
  const material = { bytes: bytes ?? new Uint8Array(), name: fileName ?? errand.name, contentType, url };
  return errand.threads.extract(material, errand.signal);
}

/** For `catch`: an expected failure becomes a value, so that the next way of reading can be tried. */
export function expected(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}

export function failed(errand: Errand, error: unknown): Extraction {
  return { reading: unread(errand.name, expected(error).message), leads: {} };
}
