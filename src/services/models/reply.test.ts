import { expect, test } from 'vitest';
import { z } from 'zod';
import { question, replay } from '../../../test/stand-ins/model/client.ts';
import { nothingReceived } from './attempt.ts';
import { addReasoningDetail, addToolFragment, finishToolCalls } from './chunks.ts';
import { readReply } from './reply.ts';

const tools = [
  { name: 'search', description: '', input: z.object({ query: z.string(), limit: z.number() }) },
];
const input = '{"query":"1984","limit":2}';
const json = `{"name": "search", "arguments": ${input}}`;
const invoke = (prefix: string) =>
  `<${prefix}invoke name="search">\n<${prefix}parameter name="query" string="true">1984</${prefix}parameter>\n` +
  `<${prefix}parameter name="limit">2</${prefix}parameter>\n</${prefix}invoke>`;

function read(text: string, received = nothingReceived()) {
  const deltas = [];
  const reader = readReply({ ...question, tools }, (delta) => deltas.push(delta));
  for (const character of text) reader.onContent(character);
  return { message: reader.finish(received)?.message, shown: replay(deltas, 'text') };
}

// The samples are ours, written after each family's chat template.
test.each(
  Object.entries({
    Hermes: `<tool_call>\n${json}\n</tool_call>`,
    'Hermes, unclosed': `<tool_call>${json}`,
    'Qwen Coder':
      '<tool_call>\n<function=search>\n<parameter=query>\n1984\n</parameter>\n<parameter=limit>\n2\n</parameter>\n</function>\n</tool_call>',
    GLM: '<tool_call>search\n<arg_key>query</arg_key>\n<arg_value>1984</arg_value><arg_key>limit</arg_key><arg_value>2</arg_value></tool_call>',
    Claude: `<function_calls>\n${invoke('')}\n</function_calls>`,
    MiniMax: `<minimax:tool_call>${invoke('')}</minimax:tool_call>`,
    'DeepSeek V3': `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>search\n\`\`\`json\n${input}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
    'DeepSeek DSML': `<｜DSML｜tool_calls>${invoke('｜DSML｜')}</｜DSML｜tool_calls>`,
    'Llama tag': `<function=search>${input}</function>`,
    'Llama JSON': `<|python_tag|>{"name": "search", "parameters": ${input}}`,
    'bare JSON': json,
    'arguments as a string': `<function_call>{"name": "search", "arguments": ${JSON.stringify(input)}}</function_call>`,
    Mistral: `[TOOL_CALLS][${json}]`,
    'Mistral, newer': `[TOOL_CALLS]search[ARGS]${input}`,
    Kimi: `<|tool_calls_section_begin|><|tool_call_begin|>functions.search:0<|tool_call_argument_begin|>${input}<|tool_call_end|><|tool_calls_section_end|>`,
    Gemini: "\n```tool_code\nprint(default_api.search(query='1984', limit=2))\n```",
    'gpt-oss': `<|channel|>commentary to=functions.search <|constrain|>json<|message|>${input}<|call|>`,
  }),
)('a call written as text (%s) is made, and not shown', (_, markup) => {
  const { message, shown } = read(`Let me look. ${markup}`);
  expect(shown).toBe('Let me look.');
  expect(message.toolCalls).toEqual([
    { id: expect.stringMatching(/^\w{9}$/), name: 'search', arguments: input },
  ]);
});

test.each([json.replace('search', 'erase'), json.slice(0, -1), 'search'.repeat(2)])(
  'markup that is no call of a declared tool is only hidden: %s',
  (body) => {
    expect(read(`Hm. <tool_call>${body}</tool_call>`).message).toEqual({ role: 'assistant', text: 'Hm.' });
  },
);

test('a call that came both ways is made once', () => {
  const toolCalls = [{ id: 'a', name: 'search', arguments: input }];
  expect(
    read(`<tool_call>${json}</tool_call>`, { ...nothingReceived(), toolCalls }).message.toolCalls,
  ).toEqual(toolCalls);
});

const part = (index, id, name, text) => ({ index, id, function: { name, arguments: text } });

test.each(
  Object.entries({
    interleaved: [part(0, 'a', 'f', '{"x"'), part(1, 'b', 'f', '{}'), part(0, null, null, ':1}')],
    'no index': [part(null, 'a', 'f', '{"x"'), part(null, null, null, ':1}'), part(null, 'b', 'f', '')],
    'no id': [part(0, null, 'f', '{"x"'), part(0, '', '', ':1}'), part(1, null, 'f', null)],
    neither: [part(null, null, 'f', '{"x":1}'), part(null, null, 'f', '{}')],
    'index 0 for all': [part(0, 'a', 'f', '{"x"'), part(0, null, null, ':1}'), part(0, 'b', 'f', '')],
    'one id for all': [part(0, 'a', 'f', '{"x":1}'), part(1, 'a', 'f', '{}')],
    'name repeated': [part(0, 'a', 'f', '{"x"'), part(0, 'a', 'f', ':1}'), part(1, 'b', 'f', '')],
    'arguments as an object': [part(0, 'a', 'f', { x: 1 }), part(1, 'b', 'f', {})],
  }),
)('fragments make two calls: %s', (_, fragments) => {
  const drafts = [];
  for (const fragment of fragments) addToolFragment(drafts, fragment);
  const calls = finishToolCalls(drafts);
  expect(calls.map((call) => call.name + call.arguments)).toEqual(['f{"x":1}', 'f{}']);
  expect(new Set(calls.map((call) => call.id).filter(Boolean)).size).toBe(2);
});

test('each block of reasoning keeps its own signature, and encrypted blocks stay apart', () => {
  const text = (fields) => ({ type: 'reasoning.text', index: 0, ...fields });
  const sealed = (data) => ({ type: 'reasoning.encrypted', index: 0, data });
  const details = [];
  const fragments = [
    { text: 'a', signature: '' },
    { text: 'b' },
    { signature: 's' },
    { text: 'c', signature: 't' },
  ];
  for (const fragment of [...fragments.map(text), sealed('x'), sealed('y')])
    addReasoningDetail(details, fragment);
  expect(details).toEqual([
    text({ text: 'ab', signature: 's' }),
    text({ text: 'c', signature: 't' }),
    sealed('x'),
    sealed('y'),
  ]);
});
