import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';

const name = z.string().regex(/^[\w-]{1,64}$/);
const jsonSchema = z.record(z.string(), z.unknown());
const part = z.strictObject({
  type: z.literal('text'),
  text: z.string(),
  cache_control: z.strictObject({ type: z.literal('ephemeral') }).optional(),
});
const imagePart = z.strictObject({
  type: z.literal('image_url'),
  image_url: z.strictObject({ url: z.string().regex(/^data:image\/(png|jpeg|webp|gif);base64,[\w+/]+=*$/) }),
});
const message = z.strictObject({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.union([z.string(), z.array(z.union([part, imagePart])).min(1)]).nullable(),
  tool_call_id: z.string().optional(),
  tool_calls: z
    .array(
      z.strictObject({
        id: z.string().min(1),
        type: z.literal('function'),
        function: z.strictObject({ name: z.string(), arguments: z.string() }),
      }),
    )
    .min(1)
    .optional(),
  reasoning_details: z.array(z.unknown()).optional(),
});
const tool = z.strictObject({
  type: z.literal('function'),
  function: z.strictObject({ name, description: z.string(), parameters: jsonSchema }),
});
const bodySchema = z.strictObject({
  model: z.string(),
  messages: z.array(message).min(1),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
  max_tokens: z.int().positive().optional(),
  max_completion_tokens: z.int().positive().optional(),
  tools: z.array(tool).min(1).optional(),
  tool_choice: z.enum(['auto', 'none', 'required']).optional(),
  response_format: z
    .strictObject({
      type: z.enum(['json_schema', 'json_object']),
      json_schema: z.strictObject({ name, strict: z.boolean(), schema: jsonSchema }).optional(),
    })
    .optional(),
  reasoning: z.strictObject({ effort: z.enum(['minimal', 'low', 'medium', 'high']) }).optional(),
  session_id: z.string().max(256).optional(),
  provider: z.strictObject({ require_parameters: z.boolean() }).optional(),
});

export type SeenRequest = ReturnType<typeof parseRequest>;

const TOKENS_PER_PICTURE = 1120;

export const countTokens = (text: string) => Math.ceil(text.length / 4);

export function parseRequest(json: unknown, headers: IncomingHttpHeaders) {
  const body = bodySchema.parse(json);
  const messages = body.messages.map(({ role, content, tool_calls, tool_call_id }) => ({
    role,
    text: Array.isArray(content)
      ? content.map((part) => ('text' in part ? part.text : '')).join('')
      : (content ?? ''),
    cached: Array.isArray(content) && content.some((part) => 'cache_control' in part),
    pictures: Array.isArray(content) ? content.filter(({ type }) => type === 'image_url').length : 0,
    toolCalls: (tool_calls ?? []).map((call) => ({ id: call.id, ...call.function })),
    toolCallId: tool_call_id,
  }));
  const textOf = (some: typeof messages) => some.map(({ text }) => text).join('\n\n');
  const prompt = textOf(messages);
  const pictures = messages.reduce((sum, seen) => sum + seen.pictures, 0);

  return {
    model: body.model,
    messages,
    /** The text of all messages, of the system messages, and of the last message from the user. */
    prompt,
    system: textOf(messages.filter(({ role }) => role === 'system')),
    lastUser: messages.findLast(({ role }) => role === 'user')?.text ?? '',
    /** How many images all messages hold. */
    pictures,
    /** The names of the declared tools. */
    tools: (body.tools ?? []).map((declared) => declared.function.name),
    toolsForbidden: body.tool_choice === 'none',
    /** The name of the JSON schema, which is the call's purpose. Undefined for a reply in words. */
    schema: body.response_format?.json_schema?.name,
    maxTokens: body.max_tokens ?? body.max_completion_tokens,
    promptTokens: countTokens(prompt + JSON.stringify(body.tools ?? '')) + pictures * TOKENS_PER_PICTURE,
    /** Becomes true if the connection closes before the reply's end. */
    abandoned: false,
    body,
    headers,
  };
}
