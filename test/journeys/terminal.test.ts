import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testInstall } from '../database.ts';
import { pause, startModel } from '../stand-ins/model.ts';
import { startWeb } from '../stand-ins/web.ts';
import { EXPLAINS, PAPER, QUESTION, SAYS, TITLE, tutor } from './rig/paper.ts';
import { codde, coddeJson, spawnCodde } from './rig/program.ts';

async function setUp() {
  const [install, model, web] = await Promise.all([testInstall(), startModel({ script: tutor }), startWeb()]);
  onTestFinished(async () => void (await Promise.all([install.remove(), model.close(), web.close()])));
  const env = { ...install.env, ...web.env };
  return { env, withModel: { ...env, ...model.env }, model, url: web.route('/tidal.pdf', PAPER) };
}

test('a newcomer with no keys gets questions from the source, and keeps their own words', async () => {
  const { env } = await setUp();
  await writeFile(join(env.CODDE_HOME, 'my paper.pdf'), PAPER);
  const lines = [
    '/spark "my paper.pdf"',
    '/i-havent-read-it-yet',
    EXPLAINS.right,
    '/hint',
    '/tell-me',
    '✅',
    '/write-it-up',
  ];
  const { code, stdout, stderr } = await codde(['start'], env, lines);

  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  const inOrder = [
    `${TITLE}\nI read the full text`,
    'No model is set up',
    'As you read, look for:',
    'You have not touched on this yet:\n│ ',
    'Reread the paragraph',
    'Here is the whole passage',
    `Saved: ${TITLE}\n${EXPLAINS.right}`,
    `│ ${SAYS.mechanism}`,
    'Not written up, since no model is set up',
  ];
  expect(stdout).toMatch(new RegExp(inOrder.join('.*'), 's'));
  expect(await coddeJson(['concepts'], env)).toMatchObject([{ title: TITLE, coreInsight: EXPLAINS.right }]);
});

test('with a model, a Spark goes on across runs, and its buttons and forms are typed', async () => {
  const { withModel: env, model, url } = await setUp();
  const first = await codde(['chat'], env, [`/spark ${url}`, EXPLAINS.right, EXPLAINS.wrong, '/save']);
  expect(first.stdout.split(QUESTION)).toHaveLength(3);
  expect(first.stdout).toContain('/fix-my-insight  /i-stand-by-it');

  const second = await codde(['chat'], env, [
    '/fix-my-insight Waves lower it.',
    '/edit',
    'Waves',
    '',
    '',
    'tide',
  ]);
  expect(second.stdout).toMatch(/Settled\..*Edited: Waves/s);
  const [concept] = await coddeJson(['concepts'], env);
  expect(concept).toMatchObject({
    title: 'Waves',
    coreInsight: 'Waves lower it.',
    sourceUrl: url,
    domain: 'systems',
    tags: ['tide'],
    connections: [],
    taskId: expect.stringMatching(/^codde-\d{8}-001$/),
  });
  expect(model.violations).toEqual([]);
});

test('a reply that was broken off is finished by the next run', async () => {
  const { withModel: env, model } = await setUp();
  const stuck = pause();
  model.next({ text: ['Half of ', stuck] });
  const running = spawnCodde(['chat'], env);
  running.stdin.write('Kalman filters\nThey blend a prediction with a measurement.\n');
  await stuck.reached;
  await running.stop('SIGKILL');

  expect(await coddeJson(['chat'], env)).toMatchObject([{ body: QUESTION }]);
});
