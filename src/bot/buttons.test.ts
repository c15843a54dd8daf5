import { expect, test } from 'vitest';
import { buttonId } from './buttons.ts';

const DELIVERY = '6f1c1a0e-3b7d-4c52-9a41-0d8e5b2c7f10';
const undo = { label: 'Undo', operation: 'undo_concept', input: { conceptId: 'a', version: 2 } };

test('a posted button keeps its id in every release, however the database orders its keys', () => {
  const stored = { ...undo, input: { version: 2, conceptId: 'a' } };
  expect(buttonId(DELIVERY, stored)).toBe(`${DELIVERY}:969Y-s7ToFT6`);
  expect(buttonId(DELIVERY, undo)).toBe(buttonId(DELIVERY, stored));
});

test('a button that does something else has another id', () => {
  const later = { ...undo, input: { ...undo.input, version: 3 } };
  expect(buttonId(DELIVERY, later)).not.toBe(buttonId(DELIVERY, undo));
});
