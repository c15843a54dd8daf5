import { expect, test } from 'vitest';
import { localTime } from '../../core/clock.ts';
import { findTimeZone } from './time-zones.ts';

test.each([
  ['europe/berlin', '13:00'],
  [' new york ', '07:00'],
  ['São Paulo', '09:00'],
  ['kolkata', '17:30'],
  ['Asia/Kathmandu', '17:45'],
  ['UTC+2', '14:00'],
  ['GMT-08:00', '04:00'],
  ['utc', '12:00'],
])('in “%s”, noon UTC in January is %s', (typed, time) => {
  expect(localTime(new Date('2026-01-15T12:00Z'), findTimeZone(typed) ?? 'unknown')).toBe(time);
});

test.each(['Atlantis', 'IST', 'UTC+25', '北京', '/', ''])('“%s” is no time zone', (typed) => {
  expect(findTimeZone(typed)).toBeUndefined();
});
