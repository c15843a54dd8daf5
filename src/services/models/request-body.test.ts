import { expect, test } from 'vitest';
import { question, startClient } from '../../../test/stand-ins/model/client.ts';

const conversation = [
  { role: 'system', text: 'Tutor.' },
  { role: 'system', text: 'Source.' },
  { role: 'assistant', text: 'Explain it.' },
  { role: 'user', text: 'One.' },
  { role: 'assistant', text: '' },
  { role: 'user', text: 'Two.' },
  { role: 'system', text: 'Passages.' },
].map((message) => ({ ...message, cache: true }));

test('only Claude gets cache marks: the first and the last three', async () => {
  const { server, ask } = await startClient();
  await ask({ tier: 2, messages: conversation });
  await ask({ tier: 3, messages: conversation });
  const marked = server.requests.map(({ messages }) => messages.filter((m) => m.cached).map((m) => m.text));
  expect(marked).toEqual([['Tutor.', 'One.', 'Two.', 'Passages.'], []]);
});

test('OpenRouter gets the session and an effort for the tier', async () => {
  const { server, ask } = await startClient();
  await ask({ tier: 1, sessionId: 'task-7' });
  await ask({ tier: 3 });
  expect(
    server.requests.map(({ body }) => [body.session_id, body.reasoning.effort, body.max_tokens]),
  ).toEqual([
    ['task-7', 'low', 500 + 4096],
    [undefined, 'medium', 500 + 8192],
  ]);
});

test('another server gets one system message, then turns, and no field of OpenRouter', async () => {
  const { server, ask } = await startClient({ as: 'compatible' });
  await ask({ messages: conversation, sessionId: 'task-7' });
  const [{ body }] = server.requests;
  expect(body.messages).toEqual([
    { role: 'system', content: 'Tutor.\n\nSource.' },
    { role: 'user', content: 'Begin.' },
    { role: 'assistant', content: 'Explain it.' },
    { role: 'user', content: 'One.\n\nTwo.\n\nPassages.' },
  ]);
  expect(Object.keys(body).sort()).toEqual(['max_tokens', 'messages', 'model', 'stream', 'stream_options']);
});

test('the room for reasoning gives way to a small context', async () => {
  const { server, ask } = await startClient({ as: 'compatible', contextTokens: 2048 });
  await ask({ tier: 3, messages: [{ role: 'user', text: 'word '.repeat(800) }] });
  expect(server.requests).toHaveLength(1);
  expect(server.requests[0].maxTokens).toBeGreaterThanOrEqual(question.maxTokens);
});
