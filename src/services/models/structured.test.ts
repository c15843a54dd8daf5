import { expect, test } from 'vitest';
import { z } from 'zod';
import { question, startClient } from '../../../test/stand-ins/model/client.ts';

const concept = z.object({ title: z.string().min(1).describe('A short name') });
const json = '{"title": "Scaling"}';

test.each([
  `\`\`\`json\n${json}\n\`\`\``,
  `<think>Perhaps {"title": "Draft"}</think>\n${json}`,
  `Perhaps {"title": "Draft</think>${json}`,
  `As in [1], the set {a, b} gives:\n${json}\nAnything else?`,
])('the JSON is found in %j', async (text) => {
  const { server, models } = await startClient({ script: () => text });
  expect(await models.structured(question, concept)).toEqual({ title: 'Scaling' });
  expect(server.requests).toHaveLength(1);
});

test.each([
  (text) => text,
  (text) => `Here:\n\`\`\`json\n${text}\n\`\`\``,
  (text) => `<think>Hm.</think>${text}`,
])('markup inside a string is left alone (%#)', async (wrap) => {
  const title = 'R1 ends <think> with </think> ``` [TITLE: x]';
  const { models } = await startClient({ script: () => wrap(JSON.stringify({ title })) });
  expect(await models.structured(question, concept)).toEqual({ title });
});

test('the model is shown its error once', async () => {
  const { server, models, metered } = await startClient();
  server.next({ json: { title: 7 } }, json, 'Sorry.', 'Still sorry.');
  expect(await models.structured(question, concept)).toEqual({ title: 'Scaling' });
  expect(server.requests[1].messages[1].text).toBe('{"title":7}');
  expect(server.requests[1].lastUser).toMatch(/expected string.*title/s);
  await expect(models.structured(question, concept)).rejects.toMatchObject({ code: 'invalid-output' });
  expect(metered).toHaveLength(4);
});

test('a part of an answer that was cut off does not pass for the whole', async () => {
  const { server, models } = await startClient();
  server.next({ text: '{"parts": [{"title": "Part"}, {"ti', finishReason: 'length' }, json);
  expect(await models.structured(question, concept)).toEqual({ title: 'Scaling' });
  expect(server.requests[1].lastUser).toContain('shorter');
});

test('optional, defaulted, nullable and union fields survive strict mode', async () => {
  const note = z.string().optional();
  const schema = z.object({
    page: z.int().min(1).nullable(),
    tags: z.array(z.string().toLowerCase()).max(3).default([]),
    verdicts: z.array(
      z.discriminatedUnion('kind', [
        z.object({ kind: z.literal('right'), note }),
        z.object({ kind: z.literal('wrong') }),
      ]),
    ),
    either: z.union([z.number(), z.object({ url: z.url(), note })]),
  });
  const either = { url: 'https://example.org' };
  const { server, models } = await startClient();
  server.next({
    json: {
      page: null,
      tags: null,
      verdicts: [{ kind: 'right', note: null }],
      either: { ...either, note: null },
    },
  });
  expect(await models.structured(question, schema)).toEqual({
    page: null,
    tags: [],
    verdicts: [{ kind: 'right' }],
    either,
  });
  const [{ body }] = server.requests;
  expect(body.provider).toEqual({ require_parameters: true });
  expect(body.response_format.json_schema.strict).toBe(true);
  expect(JSON.stringify(body.response_format)).toContain('maxItems: 3');
});

test('a list is asked for inside an object, and a record without strict mode', async () => {
  const { server, models } = await startClient();
  server.next({ json: { value: ['a'] } }, { json: { a: 1 } });
  expect(await models.structured(question, z.array(z.string()))).toEqual(['a']);
  expect(await models.structured(question, z.record(z.string(), z.number()))).toEqual({ a: 1 });
  expect(server.requests.map(({ body }) => body.response_format.json_schema.strict)).toEqual([true, false]);
});

test.each([
  ['openrouter', 404, 'No endpoints found that can handle the requested parameters.'],
  ['compatible', 400, 'This response_format type is unavailable now'],
])('on %s, a refused format gives way to a plainer one, which is remembered', async (as, status, error) => {
  const { server, models } = await startClient({ as });
  server.script(({ body }) => (body.response_format ? { status, error } : json));
  expect(await models.structured(question, concept)).toEqual({ title: 'Scaling' });
  await models.structured(question, concept);
  const formats = server.requests.map(({ body }) => body.response_format?.type);
  expect(formats).toEqual(['json_schema', 'json_object', undefined, undefined]);
  expect(server.requests[3].system).toContain('A short name');
});
