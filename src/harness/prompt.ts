import type { Agent, Utterance } from '../core/agent.ts';
import {
  defused,
  estimateTokens,
  lastTokens,
  type ModelMessage,
  PICTURE_TOKENS,
  type Picture,
  tagged,
} from '../core/model.ts';
import type { TurnSetting } from './setting.ts';
import { fitHistory } from './summary.ts';

const TOKENS_PER_TOOL = 120;
const MIN_ROOM_TOKENS = 300;
/** The most that each may take of the room that is left when its turn comes. The history has the rest. */
const SHARES = { reply: 0.25, brief: 0.45, steps: 0.5, unanswered: 0.6 };

const tokensOf = (texts: string[]) => texts.reduce((sum, text) => sum + estimateTokens(text), 0);

const UNSEEN = tagged('note', 'The user sent an image that you cannot see. Do not guess at it.');

/** An image may also have dropped out of view for newer ones, which leaves a message without words. */
function asUserMessage(text: string, pictures: Picture[], canSee: boolean): ModelMessage {
  if (canSee && pictures.length > 0) return { role: 'user', text, pictures };
  return {
    role: 'user',
    text: [text, (pictures.length > 0 || !text) && UNSEEN].filter(Boolean).join('\n\n'),
  };
}

function asMessage({ role, text, pictures = [] }: Utterance, canSee: boolean): ModelMessage {
  if (role === 'assistant') return { role, text };
  return role === 'event'
    ? { role: 'user', text: tagged('note', text) }
    : asUserMessage(defused(text), pictures, canSee);
}

const picturesIn = (messages: Utterance[]) => messages.flatMap(({ pictures = [] }) => pictures);

/** The direction for the latest request. One that the user has written past needs no answer of its own. */
function directionFor(agent: Agent, unanswered: Utterance[]): string {
  return tagged('note', agent.directions[unanswered.at(-1)?.cue ?? ''] ?? agent.reminder);
}

/** Tools' results share the room equally. The model's own steps must go back unchanged. */
function fitSteps(steps: ModelMessage[], tokens: number): ModelMessage[] {
  const each = tokens / steps.filter(({ role }) => role === 'tool').length;
  return steps.map((step) => (step.role === 'tool' ? { ...step, text: lastTokens(step.text, each) } : step));
}

/** What stays the same from turn to turn comes first, so that providers can cache it. */
export async function assemblePrompt(setting: TurnSetting, allSteps: ModelMessage[], contextShare: number) {
  const { ctx, agent, tools, dialogue } = setting;
  const context = (await ctx.models.contextTokens(agent.tier)) * contextShare;
  const maxTokens = Math.floor(Math.min(agent.maxTokens, context * SHARES.reply));
  const pictureCount = picturesIn([...dialogue.earlier, ...dialogue.unanswered]).length;
  const canSee = pictureCount > 0 && (await ctx.models.canSee(agent.tier));
  const fixed =
    tokensOf([agent.instructions, agent.opening]) +
    tools.length * TOKENS_PER_TOOL +
    (canSee ? pictureCount * PICTURE_TOKENS : 0);
  let room = Math.max(MIN_ROOM_TOKENS, context - maxTokens - fixed);

  const { background, recalled } = await agent.brief(ctx, dialogue, room * SHARES.brief);
  const direction = directionFor(agent, dialogue.unanswered);
  room = Math.max(MIN_ROOM_TOKENS, room - tokensOf([background, recalled, direction]));
  const steps = fitSteps(allSteps, room * SHARES.steps);
  room = Math.max(MIN_ROOM_TOKENS, room - tokensOf(steps.map(({ text }) => text)));
  const unanswered = dialogue.unanswered.map(({ text }) => defused(text)).join('\n\n');
  const said = lastTokens(unanswered, room * SHARES.unanswered);
  const { summary, recent } = await fitHistory(setting, room - estimateTokens(said));

  const history = recent.map((message) => asMessage(message, canSee));
  const messages: ModelMessage[] = [
    { role: 'system', text: agent.instructions, cache: true },
    { role: 'user', text: background, cache: true },
    { role: 'assistant', text: agent.opening },
    ...(summary
      ? [{ role: 'user', text: tagged('note', `Earlier in this conversation:\n${summary}`) } as const]
      : []),
    ...history.map((message, index) => ({ ...message, cache: index === history.length - 1 })),
    asUserMessage(
      [recalled, said, direction].filter(Boolean).join('\n\n'),
      picturesIn(dialogue.unanswered),
      canSee,
    ),
    ...steps,
  ];
  return { messages, maxTokens };
}
