import type { Utterance } from '../../core/agent.ts';
import { countWords, lettersOf, sentencesOf, termsOf } from '../search/index.ts';

/** A sentence that is the user's own. */
export interface Statement {
  text: string;
  /** Of its message in the transcript. */
  position: number;
}

const SMALL_TALK = new Set(
  termsOf(`ah alright am awesome bit clue cool don dont done exactly fine get go good got great guess haven havent
  hello help hey hi hm hmm honestly idea interesting know let ll make nice nope now oh ok okay paper perfect please
  read right see sense sorry sure thank thanks understand understood ve wait well wow yeah yep yes yet`),
);
const QUESTION = /[?？؟]\W*$/;
/** "So it is a weighted mean, right?" explains, for all its question mark. */
const TENTATIVE =
  /^(so|basically|maybe|perhaps|probably|because|i (think|guess|believe|suppose)|it|they|the)\b(?!,? (what|how|why|when|where|which|who)\b)|, (right|no|correct)\?$/i;
const QUOTATION = /["“„«][^"“”„«»]+["”“»]/g;
/** A break in the middle of a long line's sentence, as in text that was pasted from an editor. */
const SOFT_BREAK = /(?<=[^\n]{30}[\p{L}\p{N},]) *\n(?=\p{Ll})/gu;
/** Shorter sentences can equal the bot's by chance. */
const MIN_COPIED_WORDS = 4;

function explains(sentence: string): boolean {
  if (QUESTION.test(sentence) && !TENTATIVE.test(sentence)) return false;
  return termsOf(sentence.replace(/https?:\S+/g, '')).filter((term) => !SMALL_TALK.has(term)).length >= 2;
}

/**
 * What the user explained between two places in a transcript. Requests, questions and small talk are left out,
 * and so is whatever they quoted or copied from the bot.
 */
export function statementsIn(transcript: Utterance[], after = 0, upTo = Infinity): Statement[] {
  const statements: Statement[] = [];
  const botSentences: string[] = [];
  let botLetters = '';
  const isLong = (text: string) => countWords(text) >= MIN_COPIED_WORDS;

  function borrows(sentence: string): boolean {
    const pieces = [sentence, ...(sentence.match(QUOTATION) ?? [])].filter(isLong).map(lettersOf);
    const [letters = ''] = pieces;
    return (
      pieces.some((piece) => botLetters.includes(piece)) || botSentences.some((own) => letters.includes(own))
    );
  }

  for (const { role, text, cue, position } of transcript) {
    if (role === 'assistant') {
      botLetters += ` ${lettersOf(text)}`;
      botSentences.push(...sentencesOf(text).filter(isLong).map(lettersOf));
    }
    if (role !== 'user' || cue || position <= after || position > upTo) continue;
    for (const sentence of sentencesOf(text.replace(/^>{1,3} .*$/gm, '').replace(SOFT_BREAK, ' '))) {
      if (explains(sentence) && !borrows(sentence)) statements.push({ text: sentence, position });
    }
  }
  return statements;
}

export const textsOf = (statements: Statement[]) => statements.map(({ text }) => text);
