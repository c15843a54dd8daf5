import type { z } from 'zod';

/** 1 is for utility work, 2 is the workhorse, 3 is the deepest. */
export type Tier = 1 | 2 | 3;

export interface ToolCall {
  id: string;
  name: string;
  /** JSON as the model wrote it, which may be invalid. */
  arguments: string;
}

export interface AssistantMessage {
  role: 'assistant';
  text: string;
  toolCalls?: ToolCall[];
  /** The provider's signed reasoning, which must go back unchanged with the tool calls. */
  reasoningDetails?: unknown[];
}

export interface Picture {
  mediaType: string;
  bytes: Uint8Array;
}

/** About what the default models count for one prepared picture. */
export const PICTURE_TOKENS = 1600;

export interface Recording {
  name: string;
  bytes: Uint8Array;
}

export type ModelMessage = (
  | { role: 'system'; text: string }
  | { role: 'user'; text: string; pictures?: Picture[] }
  | AssistantMessage
  | { role: 'tool'; toolCallId: string; text: string }
) & {
  /** The prompt up to and including this message will be sent again, so is worth caching. */
  cache?: boolean;
};

export interface ToolSpec {
  name: string;
  description: string;
  input: z.ZodType;
}

export interface ModelRequest {
  tier: Tier;
  /** What the call is for, as `/usage` lists it. */
  purpose: string;
  messages: ModelMessage[];
  /** Room for the visible answer. The client adds what reasoning needs. */
  maxTokens: number;
  tools?: ToolSpec[];
  /** Keeps the tools declared, as a history with tool calls needs, but asks for an answer in words. */
  forbidTools?: boolean;
  /** Keeps one conversation with one provider, whose cache is warm. */
  sessionId?: string;
  /** Continues a reply that has begun, which a spent budget does not interrupt. */
  underWay?: boolean;
  signal?: AbortSignal;
}

export type ModelDelta =
  /** Visible words only: never reasoning, tool-call markup or a directive. */
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /** All deltas so far are void: the attempt failed and is made again, or its text proved to be reasoning. */
  | { type: 'reset' };

export interface ModelReply {
  message: AssistantMessage;
  reasoning: string;
  /** What the model asked of the harness by `[TITLE: …]` and `[ADVANCE_STAGE]`. */
  directives: { title?: string; advanceStage?: boolean };
  /** The model ran into its token limit. */
  truncated: boolean;
}

export type ModelFailure =
  | 'unconfigured'
  | 'budget'
  | 'credentials'
  | 'credit'
  | 'unknown-model'
  | 'context-overflow'
  | 'refused'
  | 'unavailable'
  | 'invalid-output';

/** The message is a clause for the user, such as `the provider rejected the API key`. It holds no secret. */
export class ModelError extends Error {
  override name = 'ModelError';
  readonly code: ModelFailure;

  constructor(code: ModelFailure, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Calls resolve with a whole reply or, after bounded retries, reject with a `ModelError` or the abort's reason. */
export interface Models {
  /** There is a model to chat with. Transcription may work without one. */
  readonly configured: boolean;
  /** How many tokens prompt and answer may take together. Waits on no network once known. */
  contextTokens(tier: Tier): Promise<number>;
  /**
   * True until the server says otherwise, in its list or by refusing a picture. A model that cannot see is told
   * that pictures were left out. Waits on no network once known.
   */
  canSee(tier: Tier): Promise<boolean>;
  stream(request: ModelRequest, onDelta?: (delta: ModelDelta) => void): Promise<ModelReply>;
  structured<Output>(request: ModelRequest, schema: z.ZodType<Output>): Promise<Output>;
  /** The words that were spoken, or an empty string if the server heard none. */
  transcribe(audio: Recording, signal?: AbortSignal): Promise<string>;
}

export interface Usage {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  reasoningTokens: number;
  costUsd: number;
  /** The provider reported nothing, as after an abort, so the figures are ours. */
  estimated: boolean;
}

export interface PlannedCall {
  model: string;
  tier: Tier;
  purpose: string;
  /** The most that the call can cost. */
  ceilingUsd: number;
  underWay: boolean;
}

/** Asked before every attempt. Rejects with a `budget` error, or gives the function that records the outcome. */
export type Meter = (call: PlannedCall) => Promise<(usage: Usage, outcome: 'ok' | 'failed') => Promise<void>>;

/** Errs on the high side: about 3.5 characters a token in Latin scripts, and one in the others. */
export function estimateTokens(text: string): number {
  const dense = text.length - text.replace(/[\u0370-\uffff]/g, '').length;
  return Math.ceil((text.length - dense) / 3.5 + dense);
}

/** For work that has a way to go on without a model: gives the model's failure instead of rejecting with it. */
export async function orFailure<Value>(call: Promise<Value>): Promise<Value | ModelError> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof ModelError) return error;
    throw error;
  }
}

/** Keeps a text from passing for a `<note>`, which is how the program speaks to a model, or for the named element. */
export function defused(text: string, name = 'note'): string {
  return text.replace(new RegExp(`<(?=/?\\s*(note|${name})\\b)`, 'gi'), '‹');
}

/** Marks off text for a model. Nothing inside can close the element early. */
export function tagged(name: string, text: string): string {
  return `<${name}>\n${defused(text, name)}\n</${name}>`;
}

/** The end of a text, cut to about that many tokens. */
export function lastTokens(text: string, tokens: number): string {
  const share = tokens / estimateTokens(text);
  return share >= 1 ? text : `…${text.slice(Math.ceil(text.length * (1 - share))).toWellFormed()}`;
}
