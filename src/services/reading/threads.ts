import { EventEmitter, once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { UserError } from '../../core/errors.ts';
import { builtFile } from '../../core/worker-thread.ts';
import type { Extraction, Material } from './extract.ts';
import type { Limits } from './limits.ts';
import { isPdf } from './sniff.ts';

const THREADS_PER_LANE = 2;
const IDLE_MS = 30_000;
const LARGE_BYTES = 4 * 2 ** 20;
const MEMORY_CHECK_MS = 250;

export interface Threads {
  extract(material: Material, signal: AbortSignal): Promise<Extraction>;
  close(): Promise<void>;
}

/** PDFs and large files have a lane of their own, so that they never hold up a page. */
export function createThreads(limits: Limits): Threads {
  const quick = createLane(limits);
  const slow = createLane(limits);
  return {
    extract(material, signal) {
      const pdf = isPdf(material.bytes);
      const lane = pdf || material.bytes.length > LARGE_BYTES ? slow : quick;
      return lane.run(material, pdf ? limits.pdfParseMs : limits.pageParseMs, signal);
    },
    async close() {
      await Promise.all([quick.close(), slow.close()]);
    },
  };
}

function createLane(limits: Limits) {
  const idle = new Map<Worker, NodeJS.Timeout>();
  const vacancies = new EventEmitter().setMaxListeners(0);
  let busy = 0;

  function retire(worker: Worker) {
    clearTimeout(idle.get(worker));
    idle.delete(worker);
    return worker.terminate();
  }

  function take(): Worker {
    for (const [worker, timer] of idle) {
      clearTimeout(timer);
      idle.delete(worker);
      worker.ref();
      return worker;
    }
    const worker = new Worker(builtFile('services/reading/worker.js'), {
      workerData: limits,
      resourceLimits: { maxOldGenerationSizeMb: limits.heapMb },
      execArgv: [],
      // Kept from the process's own streams: libraries print warnings, and `--json` owns standard output.
      stdout: true,
      stderr: true,
    });
    return worker.on('error', () => retire(worker));
  }

  function rest(worker: Worker) {
    worker.unref();
    idle.set(worker, setTimeout(() => retire(worker), IDLE_MS).unref());
  }

  return {
    async run(material: Material, timeoutMs: number, signal: AbortSignal): Promise<Extraction> {
      while (busy >= THREADS_PER_LANE) await once(vacancies, 'vacancy', { signal });
      signal.throwIfAborted();
      const worker = take();
      busy++;
      try {
        const extraction = await ask(worker, material, { timeoutMs, heapMb: limits.heapMb }, signal);
        rest(worker);
        return extraction;
      } catch (error) {
        await retire(worker);
        throw error;
      } finally {
        busy--;
        vacancies.emit('vacancy');
      }
    },
    close: () => Promise.all([...idle.keys()].map(retire)),
  };
}

async function ask(
  worker: Worker,
  material: Material,
  { timeoutMs, heapMb }: { timeoutMs: number; heapMb: number },
  signal: AbortSignal,
): Promise<Extraction> {
  const overrun = new AbortController();
  const tooSlow = new UserError(`reading it took more than ${timeoutMs / 1000} seconds`);
  const tooBig = new UserError('reading it needs too much memory');
  const timer = setTimeout(() => overrun.abort(tooSlow), timeoutMs);
  // The heap limit does not count buffers, which is where a PDF's compressed streams unfold.
  const ceiling = process.memoryUsage.rss() + 2 * heapMb * 2 ** 20;
  const watch = setInterval(
    () => process.memoryUsage.rss() > ceiling && overrun.abort(tooBig),
    MEMORY_CHECK_MS,
  );
  try {
    // A copy of just these bytes: the caller keeps its own, which may be a view of a larger buffer.
    const bytes = new Uint8Array(material.bytes);
    worker.postMessage({ ...material, bytes }, [bytes.buffer]);
    const [extraction] = await once(worker, 'message', { signal: AbortSignal.any([signal, overrun.signal]) });
    return extraction;
  } catch (error) {
    overrun.signal.throwIfAborted();
    throw (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY' ? tooBig : error;
  } finally {
    clearTimeout(timer);
    clearInterval(watch);
  }
}
