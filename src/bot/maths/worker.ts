import { parentPort } from 'node:worker_threads';
import { typeset } from './typeset.ts';

parentPort?.on('message', async (tex: string) => parentPort?.postMessage(await typeset(tex)));
