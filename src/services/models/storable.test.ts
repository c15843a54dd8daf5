import { expect, test } from 'vitest';
import { z } from 'zod';
import { question, startClient } from '../../../test/stand-ins/model/client.ts';

const tools = [{ name: 'note', description: 'Keeps a note', input: z.object({ text: z.string() }) }];
const sent = 'a\0b 🧠 c\ud83d d\ude00 e';
const kept = 'ab 🧠 c\ufffd d\ufffd e';
const escaped = String.raw`a\u0000b \ud83e\udde0 c\uD83D d\ude00 e`;

/** A stream with one UTF-16 unit in each chunk, so that every pair is split. */
function unitByUnit(text: string, toDelta: (unit: string) => object, ...last: object[]) {
  const choices = [...text.split('').map(toDelta), ...last].map((delta) => ({ delta }));
  const events = [...choices, { finish_reason: 'stop' }].map((choice) =>
    JSON.stringify({ choices: [choice] }),
  );
  return { raw: events.map((event) => `data: ${event}\n\n`).join('') };
}

test('words are storable in every delta, and a split pair survives', async () => {
  const { ask, deltas, shown } = await startClient({
    script: () => unitByUnit(`[TITLE: ${sent}] ${sent}\ud83d`, (content) => ({ content })),
  });
  const reply = await ask();
  expect([reply.message.text, reply.directives.title, shown()]).toEqual([kept, kept, kept]);
  expect(deltas.filter(({ text }) => !text.isWellFormed())).toEqual([]);
});

test('so is reasoning, as shown and as sent back', async () => {
  const type = 'reasoning.text';
  const toDelta = (text: string) => ({ reasoning: text, reasoning_details: [{ type, text }] });
  const { ask, deltas, shown } = await startClient({
    script: () => unitByUnit(sent, toDelta, { content: 'Why?' }),
  });
  const reply = await ask();
  expect([reply.reasoning, shown('reasoning')]).toEqual([kept, kept]);
  expect(reply.message.reasoningDetails).toEqual([{ type, text: kept }]);
  expect(deltas.filter(({ text }) => !text.isWellFormed())).toEqual([]);
});

test.each([
  ['raw', `{"text":"${sent}"}`, `{"text":"${kept}"}`],
  ['escaped', `{"te\\u0000xt": ["${escaped}"]}`, `{"text":["${kept}"]}`],
  ['broken', `{"text":"${sent}`, `{"text":"${kept}`],
  ['quoting an escape', String.raw`{"text":"\\u0000"}`, String.raw`{"text":"\\u0000"}`],
])("a tool's arguments are storable once parsed: %s", async (_, written, expected) => {
  const toDelta = (unit: string) => ({
    tool_calls: [{ index: 0, id: 'c\0all', function: { name: 'no\0te', arguments: unit } }],
  });
  const { ask } = await startClient({ script: () => unitByUnit(written, toDelta) });
  const { message } = await ask({ tools });
  expect(message.toolCalls).toEqual([{ id: 'call', name: 'note', arguments: expected }]);
});

test.each([sent, escaped])('so are a call written as text, and structured output (%#)', async (text) => {
  const { server, models, ask } = await startClient();
  const json = `{"text": "${text}"}`;
  const call = `<tool_call>{"name": "note", "arguments": ${json}}</tool_call>`;
  server.next(...[call, json].map((reply) => unitByUnit(reply, (content) => ({ content }))));
  expect(JSON.parse((await ask({ tools })).message.toolCalls[0].arguments)).toEqual({ text: kept });
  expect(await models.structured(question, tools[0].input)).toEqual({ text: kept });
});

test("so are a server's words in an error", async () => {
  const { ask } = await startClient({ script: () => ({ status: 400, error: sent }) });
  await expect(ask()).rejects.toThrow(`(${kept})`);
});
