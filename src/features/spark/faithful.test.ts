import { expect, test } from 'vitest';
import { isFaithful } from './faithful.ts';

const SAID = [
  'The paper is about tidal eviction.',
  'Well, it does not lower the tail latency of the cache.',
  'Basically bursts cause misses.',
  'Die Wellen senken die Latenz nicht.',
];

test.each(['Tidal eviction does not lower the tail latency of the cache.', 'Bursts cause misses.'])(
  '“%s” is the user’s, tidied',
  (tidied) => expect(isFaithful(tidied, SAID)).toBe(true),
);

test.each([
  'Tidal eviction lowers the tail latency of the cache.',
  'Die Wellen senken die Latenz.',
  'Misses cause bursts.',
  'Bursts cause expensive synchronised misses.',
  '',
])('“%s” is not', (tidied) => expect(isFaithful(tidied, SAID)).toBe(false));
