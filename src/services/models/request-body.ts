import { estimateTokens, type ModelRequest, PICTURE_TOKENS, type Tier } from '../../core/model.ts';
import type { Feature, Model } from './catalogue.ts';
import { type OutputFormat, toJsonSchema } from './json-schema.ts';
import {
  alternating,
  picturesOf,
  toWireMessages,
  withInstruction,
  withoutPictures,
  withToolsAsText,
} from './messages.ts';

export interface Plan {
  request: ModelRequest;
  format: OutputFormat | undefined;
  model: Model;
  openRouter: boolean;
  /** What this attempt does without. */
  without: ReadonlySet<Feature>;
  /** Multiplies the room for reasoning, after an attempt that thought until it had none left. */
  roomFactor: number;
}

export interface RequestBody {
  json: Record<string, unknown>;
  uses: Set<Feature>;
  inputTokens: number;
  outputLimit: number;
}

const REASONING: Record<Tier, { effort: string; roomTokens: number }> = {
  1: { effort: 'low', roomTokens: 4096 },
  2: { effort: 'low', roomTokens: 4096 },
  3: { effort: 'medium', roomTokens: 8192 },
};
const TOKENS_PER_MESSAGE = 8;

export function buildBody(plan: Plan): RequestBody {
  const { request, format, model, openRouter, without } = plan;
  const tools = without.has('tools') ? [] : (request.tools ?? []);
  const formatType = format && (['json_schema', 'json_object'] as const).find((type) => !without.has(type));

  let messages = request.messages.filter(
    (message) => message.role !== 'assistant' || message.text.trim() || message.toolCalls?.length,
  );
  if (without.has('pictures') || without.has('these_pictures')) messages = withoutPictures(messages);
  if (tools.length === 0)
    messages = withToolsAsText(messages, request.forbidTools ? [] : (request.tools ?? []));
  // A local server holds the model to the schema by a grammar, but never shows it the descriptions.
  if (format && (formatType !== 'json_schema' || !openRouter)) {
    const instruction = `Answer with one JSON object that fits this schema:\n${JSON.stringify(format.schema)}`;
    messages = withInstruction(messages, instruction);
  }
  if (!openRouter) messages = alternating(messages);

  const declared = tools.map(({ name, description, input }) => ({
    type: 'function',
    function: { name, description, parameters: toJsonSchema(input) },
  }));
  const wireMessages = toWireMessages(messages, {
    cacheMarks: /^~?anthropic\//.test(model.id),
    reasoning: !without.has('reasoning_details'),
  });
  const pictures = messages.flatMap(picturesOf).length;
  const inputTokens = messages.reduce(
    (sum, message) => {
      const calls =
        message.role === 'assistant' && message.toolCalls ? JSON.stringify(message.toolCalls) : '';
      return sum + TOKENS_PER_MESSAGE + estimateTokens(message.text + calls);
    },
    estimateTokens(JSON.stringify([declared, openRouter && format?.schema])) + pictures * PICTURE_TOKENS,
  );
  const mayReason = model.parameters?.includes('reasoning') ?? true;
  const outputLimit = limitOutput(plan, inputTokens, mayReason);

  const json = {
    model: model.id,
    messages: wireMessages,
    stream: true,
    [without.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: outputLimit,
    ...(!openRouter && !without.has('stream_options') && { stream_options: { include_usage: true } }),
    ...(declared.length > 0 && { tools: declared, ...(request.forbidTools && { tool_choice: 'none' }) }),
    ...(formatType === 'json_object' && { response_format: { type: formatType } }),
    ...(formatType === 'json_schema' && {
      response_format: {
        type: formatType,
        json_schema: { name: schemaName(request.purpose), strict: format?.strict, schema: format?.schema },
      },
    }),
    ...(openRouter && {
      ...(mayReason && { reasoning: { effort: REASONING[request.tier].effort } }),
      ...(request.sessionId && { session_id: request.sessionId }),
      ...(formatType === 'json_schema' && { provider: { require_parameters: true } }),
    }),
  };

  const uses = new Set(
    (['tools', 'stream_options', 'max_tokens'] as const).filter((key) => key in json),
  ) as Set<Feature>;
  if (pictures > 0) uses.add('pictures');
  if (formatType) uses.add(formatType);
  if (wireMessages.some((message) => 'reasoning_details' in message)) uses.add('reasoning_details');
  return { json, uses, inputTokens, outputLimit };
}

/** The room for reasoning gives way to the context, since servers refuse a limit that cannot fit. The answer's does not. */
function limitOutput({ request, model, roomFactor }: Plan, inputTokens: number, mayReason: boolean): number {
  const room = mayReason || roomFactor > 1 ? REASONING[request.tier].roomTokens * roomFactor : 0;
  const free = (model.contextTokens ?? Infinity) - inputTokens;
  const wanted = Math.max(request.maxTokens, Math.min(request.maxTokens + room, free));
  return Math.ceil(Math.min(wanted, model.maxOutputTokens ?? Infinity));
}

function schemaName(purpose: string): string {
  return purpose.replace(/[^\w-]/g, '_').slice(0, 64) || 'answer';
}
