import type { Config } from '../../core/config.ts';
import { UserError } from '../../core/errors.ts';
import { StatusError } from '../web/failures.ts';
import type { Download, Web } from '../web/index.ts';
import { type ArxivEntry, parseEntry } from './atom.ts';
import { createPacer } from './pacer.ts';

const COOL_DOWN_MS = 60_000;
const MAX_COOL_DOWN_MS = 15 * 60_000;

/** All requests to arXiv share one queue, since its rate rule counts the site and the API together. */
export interface Arxiv {
  download(view: 'html' | 'pdf' | 'abs', id: string, signal: AbortSignal): Promise<Download>;
  /** Null if arXiv has no such paper. */
  lookUp(id: string, signal: AbortSignal): Promise<ArxivEntry | null>;
}

export function createArxiv(config: Config, web: Web, gapMs: number): Arxiv {
  const pace = createPacer(gapMs);
  const coolUntil = new Map<string, number>();

  function refuseWhileCooling(endpoint: string) {
    const seconds = Math.ceil(((coolUntil.get(endpoint) ?? 0) - Date.now()) / 1000);
    if (seconds > 0) throw new UserError(`arXiv has had too many requests (try again in ${seconds} seconds)`);
  }

  async function get(endpoint: string, path: string, signal: AbortSignal) {
    refuseWhileCooling(endpoint);
    return pace(async () => {
      refuseWhileCooling(endpoint);
      try {
        return await web.visit(signal).get(endpoint + path);
      } catch (error) {
        if (error instanceof StatusError && error.status === 429) {
          const askedMs = Number(error.retryAfter) * 1000 || COOL_DOWN_MS;
          coolUntil.set(endpoint, Date.now() + Math.min(askedMs, MAX_COOL_DOWN_MS));
        }
        throw error;
      }
    }, signal);
  }

  return {
    download: (view, id, signal) => get(config.ARXIV_URL, `/${view}/${id}`, signal),
    async lookUp(id, signal) {
      const { bytes } = await get(config.ARXIV_API_URL, `/query?id_list=${id}`, signal);
      const atom = Buffer.from(bytes ?? []).toString();
      if (!atom.includes('<feed')) throw new UserError('arXiv sent an answer that could not be read');
      return parseEntry(atom);
    },
  };
}
