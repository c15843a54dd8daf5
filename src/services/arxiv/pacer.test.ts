import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { LIMITS } from '../reading/limits.ts';
import { createPacer } from './pacer.ts';

const { signal } = new AbortController();
let starts: string[];
let pace: ReturnType<typeof createPacer>;

beforeEach(() => {
  vi.useFakeTimers();
  starts = [];
  pace = createPacer(LIMITS.arxivGapMs);
});
afterEach(() => vi.useRealTimers());

const request = (name: string, lastsMs: number) => async () => {
  starts.push(`${name} at ${performance.now()}`);
  await new Promise((resolve) => setTimeout(resolve, lastsMs));
  if (name === 'failing') throw new Error('No answer');
};

it('runs one request at a time, three seconds after the last one ended or failed', async () => {
  const done = Promise.allSettled([
    pace(request('slow', 5000), signal),
    pace(request('failing', 100), signal),
    pace(request('last', 100), signal),
  ]);
  await vi.runAllTimersAsync();
  expect((await done).map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(starts).toEqual(['slow at 0', 'failing at 8000', 'last at 11100']);
});

it('lets a caller leave the queue at once, at no cost to those behind it', async () => {
  const leaving = new AbortController();
  pace(request('first', 1000), signal);
  const left = pace(request('left', 1000), leaving.signal);
  pace(request('last', 1000), signal);
  leaving.abort(new Error('Stopped'));
  await expect(left).rejects.toThrow('Stopped');
  await vi.runAllTimersAsync();
  expect(starts).toEqual(['first at 0', 'last at 4000']);
});
