import type { Button } from './card.ts';
import type { Context, Transaction } from './context.ts';
import type { ModelReply, Picture, Tier } from './model.ts';

export interface Utterance {
  position: number;
  role: 'user' | 'assistant' | 'event';
  text: string;
  /** Set when the message asks for something, such as `hint`, instead of saying something. */
  cue: string | null;
  /** Only the latest few of a task's images are here. */
  pictures?: Picture[];
}

/** A task's transcript as one turn sees it. */
export interface Dialogue {
  earlier: Utterance[];
  /** What the turn answers. Never empty. */
  unanswered: Utterance[];
}

export interface Brief {
  /** The same from turn to turn, so that providers can cache it. */
  background: string;
  /** Looked up for this turn alone. */
  recalled: string;
}

export interface VettedReply {
  text: string;
  /** What the program has to add to the reply, as plain text. */
  notes: string[];
}

export interface Agent {
  name: string;
  taskKind: string;
  stages: string[];
  tier: Tier;
  maxTokens: number;
  instructions: string;
  /** What the program asked in the agent's name before the first turn. */
  opening: string;
  /** What the model is told to do for each cue. */
  directions: Record<string, string>;
  /** Ends every other turn's prompt, since small models lose sight of instructions that stand far above. */
  reminder: string;
  /** Waits on no outside service, and stays within `tokens`. */
  brief(ctx: Context, dialogue: Dialogue, tokens: number): Promise<Brief>;
  replyWithoutModel(ctx: Context, dialogue: Dialogue): Promise<string>;
  /** Checks a model's finished reply against the records. */
  vet(ctx: Context, dialogue: Dialogue, text: string): Promise<VettedReply>;
  /** For the reply at this place in the transcript. */
  buttons(position: number): Button[];
  /** Decides on what the model asked of the harness. */
  heed(ctx: Transaction, directives: ModelReply['directives']): Promise<void>;
}
