import { expect, test } from 'vitest';
import { RULES } from '../../../test/stand-ins/slack/methods.ts';
import { createPacer } from './pacer.ts';

test.for(['chat.startStream', 'chat.appendStream', 'chat.update', 'conversations.replies'])(
  'what can wait leaves a part of the tier of %s free in every minute',
  async (method) => {
    let now = 0;
    const pacer = createPacer(() => now);
    const times: number[] = [];
    for (; now < 180_000; now += 100) {
      if (!pacer.hasSpare(method)) continue;
      await pacer.take(method);
      times.push(now);
    }
    const busiest = Math.max(
      ...times.map((start) => times.filter((at) => at >= start && at < start + 60_000).length),
    );
    const [, tier] = RULES[method];
    expect(busiest).toBeLessThan(tier);
    expect(busiest).toBeGreaterThan(tier / 2);
  },
);

test('after a 429 the calls that waited go before any preview, and other methods go on', () => {
  let now = 0;
  const pacer = createPacer(() => now);
  pacer.close('chat.update', 'C1', 30_000);
  expect(pacer.hasSpare('chat.appendStream')).toBe(true);
  now = 30_000;
  expect(pacer.hasSpare('chat.update', 'C2')).toBe(false);
  now = 35_000;
  expect(pacer.hasSpare('chat.update', 'C2')).toBe(true);
});

test('posts are counted by channel', () => {
  const pacer = createPacer(() => 0);
  pacer.close('chat.postMessage', 'C1', 1000);
  expect(['C1', 'C2'].map((channel) => pacer.hasSpare('chat.postMessage', channel))).toEqual([false, true]);
});
