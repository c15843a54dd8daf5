import { expect, test } from 'vitest';
import type { Utterance } from '../../core/agent.ts';
import { statementsIn, textsOf } from './explanation.ts';

const BOT = 'Dropout trains many thinned networks at once. Why would that help?';

function keptOf(text: string, cue: string | null = null): string[] {
  const transcript: Utterance[] = [
    { position: 1, role: 'assistant', text: BOT, cue: null },
    { position: 2, role: 'event', text: 'The user added the source "Dropout".', cue: null },
    { position: 3, role: 'user', text, cue },
  ];
  return textsOf(statementsIn(transcript));
}

test.each([
  ['Thanks! Units cannot rely on each other. Does that matter?', 'Units cannot rely on each other.'],
  ['So it averages an ensemble, right?', 'So it averages an ensemble, right?'],
  ['> Why would that help\nIt averages their errors.', 'It averages their errors.'],
  ['dropout trains many thinned networks at once! Errors cancel out.', 'Errors cancel out.'],
  ['I think it averages an ensemble?', 'I think it averages an ensemble?'],
  ['You said "trains many thinned networks" but why. Errors cancel out.', 'Errors cancel out.'],
  [
    'Dropout is a method that represents one net as\nmany smaller ones.',
    'Dropout is a method that represents one net as many smaller ones.',
  ],
  ['神经元不能互相依赖。', '神经元不能互相依赖。'],
])('of “%s”, the explanation is what the user claims themselves', (text, claim) => {
  expect(keptOf(text)).toEqual([claim]);
});

test.each([
  'ok, makes sense',
  'I have no idea, sorry',
  'What is a thinned network?',
  'https://example.org/a-b',
])('“%s” explains nothing', (text) => expect(keptOf(text)).toEqual([]));

test('a request for help explains nothing, whatever its words', () => {
  expect(keptOf('Bitte einen kleinen Hinweis geben', 'hint')).toEqual([]);
});
