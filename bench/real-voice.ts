// Transcribes recordings with the server that the environment names, and prints them for a person to judge.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { parseConfig } from '../src/core/config.ts';
import { messageOf } from '../src/core/errors.ts';
import { createLog } from '../src/core/log.ts';
import { formatOf } from '../src/services/media/index.ts';
import { createModelClient } from '../src/services/models/index.ts';

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error('Name a recording: npm run check:voice -- <audio file>');
  process.exit(1);
}

const client = createModelClient({ config: parseConfig(process.env), log: createLog('silent') });
const models = client.metered(async ({ model }) => {
  const began = performance.now();
  return async ({ costUsd }, outcome) => {
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    console.log(`${model}: ${outcome} in ${seconds} s, $${costUsd.toFixed(4)}`);
  };
});

for (const path of paths) {
  try {
    const bytes = await readFile(path);
    console.log(`› ${path} (${formatOf(bytes)?.mediaType ?? 'unknown format'}, ${bytes.length} bytes)`);
    const words = await models.transcribe({ name: basename(path), bytes });
    console.log(`${words || '(silence)'}\n`);
  } catch (error) {
    console.error(`${path}: ${messageOf(error)}\n`);
    process.exitCode = 1;
  }
}
client.close();
