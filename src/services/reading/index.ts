import type { Config } from '../../core/config.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import type { Reader, Reading } from '../../core/reading.ts';
import { createArxiv } from '../arxiv/index.ts';
import { nameOfLink } from '../links/index.ts';
import { tooLarge } from '../web/failures.ts';
import { unread } from './assemble.ts';
import { LIMITS, type Limits } from './limits.ts';
import { readLink } from './read-link.ts';
import { createThreads } from './threads.ts';

interface ReaderOptions {
  config: Config;
  log: Log;
  limits?: Partial<Limits>;
}

/** Closing aborts the readings under way. */
export function createReader({
  config,
  log,
  ...options
}: ReaderOptions): Reader & { close(): Promise<void> } {
  const limits = { ...LIMITS, ...options.limits };
  const threads = createThreads(limits);
  const underWay = new Map<AbortController, Promise<unknown>>();
  let network: ReturnType<typeof connect> | undefined;

  // Loaded on first use, so that commands which fetch nothing start sooner.
  async function connect() {
    const web = (await import('../web/index.ts')).createWeb(config, limits);
    return { web, arxiv: createArxiv(config, web, limits.arxivGapMs) };
  }

  async function attempt(
    name: string,
    given: AbortSignal | undefined,
    read: (signal: AbortSignal) => Promise<Reading>,
  ) {
    const closing = new AbortController();
    const signal = given ? AbortSignal.any([given, closing.signal]) : closing.signal;
    signal.throwIfAborted();
    const reading = read(signal);
    underWay.set(closing, reading);
    try {
      return await reading;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof UserError) return unread(name, error.message);
      log.warn({ source: name, error: messageOf(error) }, 'A source could not be parsed');
      return unread(name, 'its content could not be parsed');
    } finally {
      underWay.delete(closing);
    }
  }

  return {
    readLink(link, given) {
      const name = nameOfLink(link);
      return attempt(name, given, async (signal) => {
        network ??= connect();
        const { web, arxiv } = await network;
        return readLink({ config, visit: web.visit(signal), arxiv, threads, signal, name }, link);
      });
    },
    readFile({ name, bytes }, given) {
      return attempt(name, given, async (signal) => {
        if (bytes.length > limits.maxBytes) throw tooLarge(limits.maxBytes);
        return (await threads.extract({ name, bytes }, signal)).reading;
      });
    },
    async close() {
      for (const closing of underWay.keys()) closing.abort();
      await Promise.allSettled(underWay.values());
      const connected = network;
      network = undefined;
      await Promise.all([threads.close(), (await connected)?.web.close()]);
    },
  };
}
