import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { emptyHome, spawnScript } from '../../../test/database.ts';
import { lockOrConnect } from './lock.ts';

async function newHome(...below: string[]) {
  const { home, remove } = await emptyHome();
  onTestFinished(remove);
  await mkdir(join(home, ...below), { recursive: true });
  return join(home, ...below);
}

async function race(home: string, contenders: number) {
  const results = await Promise.all(Array.from({ length: contenders }, () => lockOrConnect(home)));
  for (const result of results) if ('socket' in result) result.socket.destroy();
  const locks = results.flatMap((result) => ('lock' in result ? [result.lock] : []));
  for (const lock of locks) {
    lock.accept((socket) => socket.destroy());
    onTestFinished(lock.release);
  }
  return locks;
}

it('goes to one of many who find its holder killed', async () => {
  const home = await newHome();
  const holder = spawnScript(
    `await (await load('db/embedded/lock.js')).lockOrConnect(process.env.FOLDER); console.log('held');`,
    { FOLDER: home },
  );
  onTestFinished(async () => void (await holder.kill()));
  await expect.poll(holder.output).toBe('held\n');
  expect(await race(home, 3)).toHaveLength(0);
  await holder.kill();
  expect(await race(home, 30)).toHaveLength(1);
  expect(await readdir(join(home, 'lock'))).toEqual(['held']);
});

it('is never held twice while processes fight for it and die holding it', async () => {
  const home = await newHome();
  await writeFile(join(home, 'count'), '0');
  const script = `
    const { lockOrConnect } = await load('db/embedded/lock.js');
    const { readFile, writeFile } = await import('node:fs/promises');
    const count = process.env.FOLDER + '/count';
    for (let turns = 0; ; ) {
      const { lock, socket } = await lockOrConnect(process.env.FOLDER);
      socket?.destroy();
      if (!lock) continue;
      lock.accept((socket) => socket.destroy());
      await writeFile(count, String(Number(await readFile(count, 'utf8')) + 1));
      if (++turns === 10) process.kill(process.pid, 'SIGKILL');
      await lock.release();
    }`;
  await Promise.all(Array.from({ length: 6 }, () => spawnScript(script, { FOLDER: home }).exited));
  expect(await readFile(join(home, 'count'), 'utf8')).toBe('60');
});

it('works in homes too deep for a socket path, and keeps them apart', async () => {
  const deep = await newHome('深'.repeat(60), 'a long name '.repeat(10));
  for (const name of ['one', 'two']) {
    await mkdir(join(deep, name));
    expect(await race(join(deep, name), 5)).toHaveLength(1);
  }
});

it('is closed to other users, even if its folder was not', async () => {
  const home = await newHome();
  await mkdir(join(home, 'lock'), { mode: 0o755 });
  await race(home, 1);
  expect((await stat(join(home, 'lock'))).mode & 0o777).toBe(0o700);
});
