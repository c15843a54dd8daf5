import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { command } from './link.ts';
import { IDLE_LIMIT_S, shareConnection } from './sessions.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pastTheLimit = () => vi.advanceTimersByTimeAsync((IDLE_LIMIT_S + 2) * 1000);

function record() {
  const log: string[] = [];
  const sessions = shareConnection({
    async run({ text }) {
      if (text === 'slow') await new Promise((resolve) => setTimeout(resolve, (IDLE_LIMIT_S + 1) * 1000));
      log.push(text);
      return { rows: [], rowCount: 0, command: text };
    },
    reset: async () => log.push('reset'),
  });
  return { log, sessions };
}

it('rolls back a session that idles while others wait, and tells it why', async () => {
  const { log, sessions } = record();
  const session = await sessions.reserve();
  const outer = sessions.run(command('outer'));
  await pastTheLimit();
  await outer;
  await expect(session.run(command('commit'))).rejects.toThrow(/rolled back.*await only its own queries/);
  expect(log).toEqual(['reset', 'outer']);
});

it('leaves a session alone while it is busy or in nobody’s way', async () => {
  const { log, sessions } = record();
  const session = await sessions.reserve();
  await pastTheLimit();
  const outer = sessions.run(command('outer'));
  await Promise.all([session.run(command('slow')), pastTheLimit()]);
  await session.run(command('commit'));
  session.release();
  await outer;
  expect(log).toEqual(['slow', 'commit', 'reset', 'outer']);
});

it("keeps a late query out of the next caller's transaction", async () => {
  const { sessions } = record();
  const session = await sessions.reserve();
  session.release();
  await sessions.reserve();
  await expect(session.run(command('late'))).rejects.toThrow(/already ended/);
});
