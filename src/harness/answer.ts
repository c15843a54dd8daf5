import { ModelError, type ModelReply, orFailure } from '../core/model.ts';
import type { TurnSetting } from './setting.ts';
import { converse } from './tool-loop.ts';

export interface Answer {
  /** Empty when a tool has taken over. */
  text: string;
  /** What the program adds to the reply, as plain text. */
  notes: string[];
  reasoning: string;
  directives: ModelReply['directives'];
}

/** A model's words, checked against the records. */
export async function vetted({ ctx, agent, dialogue }: TurnSetting, text: string): Promise<Answer> {
  const checked = text ? await agent.vet(ctx, dialogue, text) : { text, notes: [] };
  return { ...checked, reasoning: '', directives: {} };
}

async function withoutModel({ ctx, agent, dialogue }: TurnSetting, why: string): Promise<Answer> {
  const text = await agent.replyWithoutModel(ctx, dialogue);
  return { text, notes: [`By simple rules, since ${why}.`], reasoning: '', directives: {} };
}

/** The agent's reply. A model that fails is no failure of the turn: the agent then answers by its rules. */
export async function answer(setting: TurnSetting): Promise<Answer> {
  if (!setting.ctx.models.configured) return withoutModel(setting, 'no model is set up');
  const reply = await orFailure(converse(setting));
  setting.ctx.signal.throwIfAborted();
  if (reply instanceof ModelError) return withoutModel(setting, reply.message);

  const { text, notes } = await vetted(setting, reply.text);
  const { reasoning, directives, cutShort } = reply;
  return {
    text,
    notes: cutShort ? ['The reply ran too long and was cut short.', ...notes] : notes,
    reasoning,
    directives,
  };
}
