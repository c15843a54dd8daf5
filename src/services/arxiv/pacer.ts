import { unlessAborted } from '../../core/abort.ts';

/** Runs requests one at a time, each starting at least `gapMs` after the one before it ended. */
export function createPacer(gapMs: number) {
  let queue: Promise<unknown> = Promise.resolve();
  let freeAt = 0;

  return function pace<Result>(request: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const turn = queue.then(async () => {
      while (performance.now() < freeAt) await sleep(freeAt - performance.now(), signal);
      signal.throwIfAborted();
      try {
        return await request();
      } finally {
        freeAt = performance.now() + gapMs;
      }
    });
    queue = turn.catch(() => {});
    // A caller that gives up need not wait for those ahead of it.
    return unlessAborted(turn, signal);
  };
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return unlessAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
