import type { Dialogue } from '../../core/agent.ts';
import { blockQuote, escapeMarkdown, shorten } from '../../core/text.ts';
import { quoted, statementsIn, textsOf } from '../concepts/index.ts';
import { findQuote } from '../search/index.ts';
import {
  keyPointsOf,
  type Material,
  openingOf,
  placeOf,
  type SourcePassage,
  uncoveredPoints,
} from '../sources/index.ts';
import { questionAtIssue } from './cues.ts';

const ABOUT_A_POINT = [
  'How does that fit into your explanation?',
  'Why does that matter for the main idea?',
  'How would you put that to someone from another field?',
  'What would go wrong without that?',
];

const ABOUT_ANYTHING = [
  'What problem does it solve, and what did people do before?',
  'Can you walk me through one concrete example, step by step?',
  'Why does it work? Name the step that you are least sure of.',
  'Where does it break down, or stop being true?',
  'Which term in your explanation would a newcomer not know, and what does it mean?',
  'If you could keep only one sentence about it, what would that be?',
];

const NO_TEXT =
  'I have no source text to draw on. Send a link or a file, and I can point you to the passage.';

function primer(material: Material): string {
  const [opening] = openingOf(material);
  if (!opening) return `${NO_TEXT} As you read, look for the problem, the key idea, and the evidence for it.`;
  const passages = keyPointsOf(material).map(({ passage }) => passage);
  const partOf = ({ section, page }: SourcePassage) => section ?? page;
  const where = [...new Set(passages.map(partOf))]
    .filter((part) => part !== null && part !== partOf(opening))
    .slice(0, 3)
    .flatMap((part) => passages.find((passage) => partOf(passage) === part) ?? [])
    .map((passage) => escapeMarkdown(placeOf(passage)))
    .join('; ');
  return [
    `This is how it begins:\n${blockQuote(shorten(opening.text, 700))}`,
    'As you read, look for:\n- the problem, and why earlier answers fell short\n- the one idea that the rest depends on\n- the evidence, and where it stops',
    `${where && `Key passages are at ${where}. `}Then come back and explain it.`,
  ].join('\n\n');
}

function help(cue: string, material: Material, question: string): string {
  const points = keyPointsOf(material);
  const asked = points.find(({ citation }) => findQuote(question, citation.quote));
  const beginning = /begins “(.+)”/.exec(question)?.[1] ?? '';
  const passage =
    asked?.passage ??
    material.passages.find(({ text }) => findQuote(text.slice(0, 100), beginning)) ??
    material.search([[question, 1]])[0] ??
    points[0]?.passage;
  if (!passage) return NO_TEXT;
  const place = escapeMarkdown(placeOf(passage));
  if (cue === 'tell') {
    return `Here is the whole passage${place && ` (${place})`}:\n${blockQuote(passage.text)}\n\nNow put it in your own words.`;
  }
  const start = escapeMarkdown(shorten(passage.text.split(/\s+/, 8).join(' '), 80));
  return `Reread the paragraph that begins “${start}”${place && ` (${place})`}, and ask yourself which problem it answers.`;
}

/** Spark by rule: it asks about the source's key points that the explanation has not touched. */
export function replyWithoutModel(material: Material, dialogue: Dialogue): string {
  const { earlier, unanswered } = dialogue;
  const replies = earlier.filter(({ role }) => role === 'assistant');
  const cue = unanswered.at(-1)?.cue;
  if (cue === 'primer') return primer(material);
  if (cue === 'hint' || cue === 'tell') return help(cue, material, questionAtIssue(dialogue));

  const said = textsOf(statementsIn([...earlier, ...unanswered])).join(' ');
  if (!said) return 'Begin anywhere: what problem is it about, and what is the main idea?';
  const shown = replies.flatMap(({ text }) => text.match(/^> .*/gm) ?? []);
  const [point] = uncoveredPoints(material, [said, ...shown].join(' '), 1);
  if (point) {
    const question = ABOUT_A_POINT[replies.length % ABOUT_A_POINT.length];
    return `You have not touched on this yet:\n${quoted(point.citation)}\n\n${question}`;
  }
  const unasked = ABOUT_ANYTHING.find((question) => !replies.some(({ text }) => text === question));
  return unasked ?? 'What about it would you still find hard to explain?';
}
