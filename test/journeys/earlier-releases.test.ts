import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testInstall } from '../database.ts';
import { EXPLAINS, TITLE } from './rig/paper.ts';
import { codde, coddeJson } from './rig/program.ts';

// Each fixture is a backup that a release wrote, named after its last migration. None is ever changed.
const fixture = (name: string) => resolve(import.meta.dirname, `../fixtures/${name}.jsonl`);

test('a backup of the first release opens whole, and the buttons on its cards still work', async () => {
  const { env, remove } = await testInstall();
  onTestFinished(remove);
  await coddeJson(['restore', fixture('0000_spark')], env);

  expect((await codde(['chat'], env, ['/i-stand-by-it', '/tasks'])).stdout).toMatch(/Settled.*-002.*-001/s);
  expect(await coddeJson(['concepts'], env)).toMatchObject([
    { coreInsight: EXPLAINS.wrong, standing: 'defended', sourceTitle: TITLE, taskId: 'codde-20261225-002' },
    { title: 'Waves 波', coreInsight: EXPLAINS.right, tags: ['cache', 'latency'], standing: 'consistent' },
  ]);
});
