import { resolve } from 'node:path';

const root = process.env.CODDE_EVAL_DATA ?? resolve(import.meta.dirname, '../../shared/data');

/** A path inside the public evaluation data. Only `*.data.test.ts` files and `bench/` may read it. */
export const dataPath = (...parts: string[]) => resolve(root, ...parts);
