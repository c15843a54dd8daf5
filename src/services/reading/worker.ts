import { parentPort, workerData } from 'node:worker_threads';
import { extract, type Material } from './extract.ts';

// A failure is left uncaught: it ends this thread, and the pool reports it and starts another.
parentPort?.on('message', async (material: Material) => {
  parentPort?.postMessage(await extract(material, workerData));
});
