import { expect, test } from 'vitest';
import { findSaveRequest } from './save-phrases.ts';

test.each([
  ['✅', '', false],
  ['Let’s save this', '', false],
  ['ok great, can you save that please?', '', false],
  ['Heads attend in parallel. Save it.', 'Heads attend in parallel.', false],
  ["heads attend in parallel, so let's save this", 'heads attend in parallel', false],
  ['Save this: heads attend in parallel', 'heads attend in parallel', false],
  ["let's publish this", '', true],
  ['Write it up!', '', true],
  ["let's save this and write it up", '', true],
  ['thanks, save this please', '', false],
])('“%s” asks for a save', (message, rest, writeUp) => {
  expect(findSaveRequest(message)).toEqual({ rest, writeUp });
});

test.each([
  "Don't save this",
  'They compute the checkpoint and save it',
  'Save points are written every hour',
  'Why would they publish this?',
  'Quantising saves memory',
])('“%s” does not', (message) => {
  expect(findSaveRequest(message)).toBeNull();
});
