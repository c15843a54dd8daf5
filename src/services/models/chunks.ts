import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { ToolCall } from '../../core/model.ts';
import { storable } from '../../core/text.ts';
import { isRecord, parseJson } from './json.ts';

const words = z.string().nullish();
const label = z.string().transform(storable).nullish();
const count = z.number().nonnegative().nullish().catch(undefined);

const toolFragmentSchema = z.object({
  index: z.number().nullish(),
  id: label,
  function: z.object({ name: label, arguments: z.unknown().optional() }).nullish(),
});
const deltaSchema = z.object({
  content: z.union([words, z.array(z.object({ text: words })).transform(joinParts)]),
  refusal: words,
  reasoning: words.catch(undefined),
  reasoning_content: words,
  reasoning_details: z.array(z.record(z.string(), z.unknown())).nullish(),
  tool_calls: z.array(toolFragmentSchema).nullish(),
});
const usageSchema = z.object({
  prompt_tokens: z.number().nonnegative(),
  completion_tokens: z.number().nonnegative(),
  prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
  cost: count,
  is_byok: z.boolean().nullish(),
  cost_details: z.object({ upstream_inference_cost: count }).nullish(),
});

/** One event of a stream or, with `message` in place of `delta`, a whole completion. */
export const chunkSchema = z.object({
  choices: z
    .array(
      z.object({
        delta: deltaSchema.nullish(),
        message: deltaSchema.nullish(),
        finish_reason: words,
        error: z.unknown().optional(),
      }),
    )
    .nullish(),
  usage: usageSchema.nullish().catch(undefined),
  error: z.unknown().optional(),
});

export type Delta = z.output<typeof deltaSchema>;
export type ReportedUsage = z.output<typeof usageSchema>;
export type DraftCall = ToolCall & { index?: number | null | undefined };
type Detail = Record<string, unknown>;

function joinParts(parts: { text?: string | null | undefined }[]): string {
  return parts.map((part) => part.text ?? '').join('');
}

/** Makes a stream's text storable piece by piece. Half a surrogate pair waits for the other, or is never given. */
export function storablePieces(): (piece: string) => string {
  let half = '';
  return (piece) => {
    const text = half + piece;
    half = /[\uD800-\uDBFF]$/.exec(text)?.[0] ?? '';
    return storable(text.slice(0, text.length - half.length));
  };
}

/** Servers repeat the same reasoning in several of these fields, so only one is read. */
export function reasoningOf(delta: Delta): string {
  const readable = (delta.reasoning_details ?? []).map((detail) => detail.text ?? detail.summary);
  return (
    delta.reasoning || delta.reasoning_content || readable.filter((text) => typeof text === 'string').join('')
  );
}

/** Joins the fragments of one block of reasoning, whose signature comes last. Encrypted blocks stay as they are. */
export function addReasoningDetail(details: Detail[], fragment: Detail): void {
  const field = { 'reasoning.text': 'text', 'reasoning.summary': 'summary' }[String(fragment.type)];
  const last = details.at(-1);
  const continues = last && last.type === fragment.type && last.index === fragment.index;
  if (!field || !continues || (last.signature && fragment[field])) {
    details.push({ ...fragment });
    return;
  }
  for (const [key, value] of Object.entries(fragment)) {
    if (key === field) last[key] = `${last[key] ?? ''}${value ?? ''}`;
    else last[key] ||= value;
  }
}

/** Servers variously omit the index, omit the id, give every call index 0, or repeat the name in each fragment. */
export function addToolFragment(calls: DraftCall[], fragment: z.output<typeof toolFragmentSchema>): void {
  const { id, index } = fragment;
  const name = fragment.function?.name ?? '';
  const given = fragment.function?.arguments ?? '';
  const text = typeof given === 'string' ? given : JSON.stringify(given);
  const call = calls.findLast(
    (known) => (index == null || known.index === index) && (!id || !known.id || known.id === id),
  );
  const startsAnother =
    call?.name && name && (name !== call.name || (text.trim() && isRecord(parseJson(call.arguments))));
  if (!call || startsAnother) {
    calls.push({ id: id ?? '', name, arguments: text, index });
    return;
  }
  call.id ||= id ?? '';
  call.name ||= name;
  call.arguments += text;
}

export function finishToolCalls(calls: DraftCall[]): ToolCall[] {
  const named = calls.filter((call) => call.name);
  return named.map((call, at) => ({
    id: call.id && named.findIndex(({ id }) => id === call.id) === at ? call.id : newCallId(),
    name: call.name,
    arguments: storableArguments(call.arguments),
  }));
}

/** They stay as the model wrote them, unless an escape may spell U+0000 or half a pair. */
function storableArguments(written: string): string {
  const text = storable(written).trim() || '{}';
  const value = /\\u(0000|d[89a-f])/i.test(text) ? parseJson(text) : undefined;
  return value === undefined ? text : JSON.stringify(value);
}

/** Nine letters and digits, the one form that Mistral's templates accept. */
function newCallId(): string {
  return `c${randomBytes(4).toString('hex')}`;
}
