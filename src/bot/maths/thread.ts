import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { builtFile } from '../../core/worker-thread.ts';
import type { Drawing } from './typeset.ts';

const TIME_LIMIT_MS = 10_000;
const HEAP_MB = 192;
const IDLE_MS = 5 * 60_000;

let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

/**
 * Typesets one equation at a time in a thread that starts on first use. A few nested commands can keep
 * MathJax busy for minutes, and only a thread can be stopped. Rejects when it runs out of time or memory.
 */
export function typesetInThread(tex: string, limitMs = TIME_LIMIT_MS): Promise<Drawing | undefined> {
  const drawing = queue.then(() => ask(tex, limitMs));
  queue = drawing.catch(() => undefined);
  return drawing;
}

async function ask(tex: string, limitMs: number): Promise<Drawing | undefined> {
  clearTimeout(idle);
  const asked = worker ?? start();
  worker = asked;
  asked.ref();
  try {
    asked.postMessage(tex);
    const [drawing] = await once(asked, 'message', { signal: AbortSignal.timeout(limitMs) });
    asked.unref();
    idle = setTimeout(() => retire(asked), IDLE_MS).unref();
    return drawing;
  } catch (error) {
    retire(asked);
    throw error;
  }
}

function start(): Worker {
  const started = new Worker(builtFile('bot/maths/worker.js'), {
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    execArgv: [],
    // MathJax prints warnings, and standard output may be a terminal's chat.
    stdout: true,
    stderr: true,
  });
  return started.on('error', () => retire(started));
}

function retire(retired: Worker): void {
  if (worker === retired) worker = undefined;
  void retired.terminate();
}
