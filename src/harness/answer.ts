import type { Dialogue } from '../core/agent.ts';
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

const bringsPictures = ({ unanswered }: Dialogue) => unanswered.some(({ pictures }) => pictures?.length);

async function withoutModel({ ctx, agent, dialogue }: TurnSetting, why: string): Promise<Answer> {
  const text = await agent.replyWithoutModel(ctx, dialogue);
  const unseen = bringsPictures(dialogue) ? ['So I have not seen your image.'] : [];
  return { text, notes: [`By simple rules, since ${why}.`, ...unseen], reasoning: '', directives: {} };
}

/** The agent's reply. A model that fails is no failure of the turn: the agent then answers by its rules. */
export async function answer(setting: TurnSetting): Promise<Answer> {
  if (!setting.ctx.models.configured) return withoutModel(setting, 'no model is set up');
  const reply = await orFailure(converse(setting));
  setting.ctx.signal.throwIfAborted();
  if (reply instanceof ModelError) return withoutModel(setting, reply.message);

  const { text, notes } = await vetted(setting, reply.text);
  const { reasoning, directives, cutShort } = reply;
  const isBlind = bringsPictures(setting.dialogue) && !(await setting.ctx.models.canSee(setting.agent.tier));
  const remarks = [
    cutShort && 'The reply ran too long and was cut short.',
    isBlind && 'This model cannot see images. Describe it in words, or choose one that can.',
  ];
  return { text, notes: [...remarks.filter((remark) => remark !== false), ...notes], reasoning, directives };
}
