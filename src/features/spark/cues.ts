import type { Dialogue } from '../../core/agent.ts';
import type { Button } from '../../core/card.ts';

/** Ways of asking the agent for help. Each is stored as a message of the user's that explains nothing. */
const CUES = {
  hint: {
    label: 'Hint',
    typed: /^(a |give me a |can i (have|get) a )?hint( please)?$/,
    direction:
      'The user wants a hint for the question that they quote, or else for your last one. In one or two sentences, point them to where to look or what to consider, without giving the answer. Ask no new question.',
  },
  tell: {
    label: 'Tell me',
    typed: /^(just |please )?tell me( please)?$/,
    direction:
      'The user wants the answer to the question that they quote, or else to your last one. Give it plainly in under 120 words, with the passage and page that it rests on. Then ask them to put it in their own words.',
  },
  primer: {
    label: "I haven't read it yet",
    typed: /^(i )?(haven'?t|have not|didn'?t|did not) read (it|this|that|the paper)( yet)?$/,
    direction:
      'The user has not read it yet. Give a primer of under 150 words: the problem it takes on and the terms they will need, without giving away its findings. Then list three things to look for while reading, with pages or sections where you have them, and invite them to come back and explain it.',
  },
};

export type Cue = keyof typeof CUES;

export const DIRECTIONS = Object.fromEntries(
  Object.entries(CUES).map(([cue, { direction }]) => [cue, direction]),
);

export function cueButton(cue: Cue, about?: number): Button {
  const { label } = CUES[cue];
  return { label, operation: 'send_message', input: { text: label, cue, about }, once: cue };
}

/** The cue that a message asks for in so many English words. In others, the agent sees it for itself. */
export function typedCue(text: string): string | undefined {
  const plain = text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[,.!?]/g, '')
    .trim();
  return Object.entries(CUES).find(([, { typed }]) => typed.test(plain))?.[0];
}

/** The question that a request for help quotes, or else the latest. */
export function questionAtIssue({ earlier, unanswered }: Dialogue): string {
  const asked = unanswered.at(-1);
  const quoted = asked?.cue && /\n> (.*)/s.exec(asked.text)?.[1];
  return quoted || (earlier.findLast(({ role }) => role === 'assistant')?.text ?? '');
}
