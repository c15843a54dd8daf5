import type { ModelMessage, Picture, ToolCall, ToolSpec } from '../../core/model.ts';
import { plural } from '../../core/text.ts';
import { isRecord, parseJson } from './json.ts';
import { toJsonSchema } from './json-schema.ts';

const MAX_CACHE_BREAKPOINTS = 4;

export function toWireMessages(messages: ModelMessage[], send: { cacheMarks: boolean; reasoning: boolean }) {
  const marked = send.cacheMarks ? cacheBreakpoints(messages) : [];
  return messages.map((message, index) => {
    const content = contentOf(message, marked.includes(index));
    if (message.role === 'tool') return { role: 'tool', tool_call_id: message.toolCallId, content };
    if (message.role !== 'assistant') return { role: message.role, content };
    return {
      role: 'assistant',
      content,
      ...(message.toolCalls?.length && {
        tool_calls: message.toolCalls.map((call) => ({
          id: call.id,
          type: 'function',
          function: { name: call.name, arguments: validArguments(call) },
        })),
      }),
      ...(send.reasoning &&
        message.reasoningDetails?.length && { reasoning_details: message.reasoningDetails }),
    };
  });
}

export function picturesOf(message: ModelMessage): Picture[] {
  return (message.role === 'user' && message.pictures) || [];
}

/** Pictures go before the words about them, where a cache mark covers them too. */
function contentOf(message: ModelMessage, cached: boolean) {
  const { text } = message;
  const images = picturesOf(message).map(({ mediaType, bytes }) => ({
    type: 'image_url',
    image_url: { url: `data:${mediaType};base64,${Buffer.from(bytes).toString('base64')}` },
  }));
  if (images.length === 0 && !cached) return text;
  const words = { type: 'text', text, ...(cached && { cache_control: { type: 'ephemeral' } }) };
  return text.trim() ? [...images, words] : images;
}

/** Asked about an image that it was not given, a model would make one up. */
export function withoutPictures(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((message) => {
    const { length } = picturesOf(message);
    if (length === 0) return message;
    const note = `<note>This message came with ${plural(length, 'image')}, left out because you cannot see what was sent. Say so where it matters, and never guess what an image shows.</note>`;
    return { ...message, pictures: [], text: `${message.text}\n\n${note}`.trimStart() };
  });
}

/** An empty block cannot be marked, so its mark moves back. Of too many, the first and the latest stay. */
function cacheBreakpoints(messages: ModelMessage[]): number[] {
  const wanted = messages.flatMap((message, index) =>
    message.cache ? [messages.findLastIndex(({ text }, at) => at <= index && text.trim() !== '')] : [],
  );
  const [first, ...later] = new Set(wanted.filter((index) => index >= 0));
  return first === undefined ? [] : [first, ...later.slice(1 - MAX_CACHE_BREAKPOINTS)];
}

/** Servers parse the arguments of earlier calls, and would refuse the conversation for ever over broken ones. */
function validArguments(call: ToolCall): string {
  return isRecord(parseJson(call.arguments)) ? call.arguments : '{}';
}

/** Goes after the opening system messages, so that what is cached before it stays the same. */
export function withInstruction(messages: ModelMessage[], text: string): ModelMessage[] {
  const firstTurn = messages.findIndex((message) => message.role !== 'system');
  return messages.toSpliced(firstTurn < 0 ? messages.length : firstTurn, 0, { role: 'system', text });
}

/** Many chat templates of local models take one system message, then the user and the assistant by turns. */
export function alternating(messages: ModelMessage[]): ModelMessage[] {
  const result: ModelMessage[] = [];
  for (const original of messages) {
    const last = result.at(-1);
    const late = original.role === 'system' && last !== undefined && last.role !== 'system';
    const message: ModelMessage = late ? { role: 'user', text: original.text } : original;
    if (last?.role === message.role && message.role !== 'tool') {
      const pictures = [...picturesOf(last), ...picturesOf(message)];
      const text = `${last.text}\n\n${message.text}`;
      result[result.length - 1] = { ...message, text, ...(pictures.length > 0 && { pictures }) };
      continue;
    }
    if (message.role === 'assistant' && (last === undefined || last.role === 'system')) {
      result.push({ role: 'user', text: 'Begin.' });
    }
    result.push(message);
  }
  return result;
}

/** For a model without native tools: calls and results become text, in a form that the markup filter reads back. */
export function withToolsAsText(messages: ModelMessage[], tools: ToolSpec[]): ModelMessage[] {
  const plain = messages.map((message): ModelMessage => {
    if (message.role === 'tool')
      return { role: 'user', text: `<tool_response>\n${message.text}\n</tool_response>` };
    if (message.role !== 'assistant' || !message.toolCalls?.length) return message;
    const calls = message.toolCalls.map(
      (call) =>
        `<tool_call>{"name": ${JSON.stringify(call.name)}, "arguments": ${validArguments(call)}}</tool_call>`,
    );
    return { role: 'assistant', text: [message.text, ...calls].join('\n').trim() };
  });
  if (tools.length === 0) return plain;
  return withInstruction(
    plain,
    [
      'To use a tool, write <tool_call>{"name": "…", "arguments": {…}}</tool_call> and stop. The tools:',
      ...tools.map(
        (tool) => `- ${tool.name}: ${tool.description} ${JSON.stringify(toJsonSchema(tool.input))}`,
      ),
    ].join('\n'),
  );
}
