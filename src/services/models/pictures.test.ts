import { describe, expect, test } from 'vitest';
import { startClient } from '../../../test/stand-ins/model/client.ts';
import { PRICE } from '../../../test/stand-ins/model/listing.ts';
import { PICTURE_TOKENS } from '../../core/model.ts';

const picture = { mediaType: 'image/png', bytes: Buffer.from('89504e470d0a1a0a0000', 'hex') };
const messages = [
  { role: 'user', text: '', pictures: [picture] },
  { role: 'user', text: 'And this one?', pictures: [picture], cache: true },
];

describe.each(['openrouter', 'compatible', 'llama.cpp', 'ollama'] as const)('on %s', (as) => {
  test('pictures reach a model that can see', async () => {
    const { server, models, ask } = await startClient({ as });
    await ask({ messages });
    expect(server.requests).toMatchObject([{ pictures: 2, prompt: expect.not.stringContaining('left out') }]);
    expect(await models.canSee(2)).toBe(true);
  });

  test('a model that cannot see is told that they were left out', async () => {
    const { server, models, ask } = await startClient({ as, sees: false });
    const tellsOnlyByRefusing = as === 'compatible';
    expect(await models.canSee(2)).toBe(tellsOnlyByRefusing);
    await ask({ messages });
    await ask({ messages });
    expect(server.requests.map(({ pictures }) => pictures)).toEqual(tellsOnlyByRefusing ? [2, 0, 0] : [0, 0]);
    expect(server.requests.at(-1).prompt.match(/1 image, left out/g)).toHaveLength(2);
    await server.close();
    expect(await models.canSee(2)).toBe(false);
  });

  test('with no list, its refusal is understood', async () => {
    const list = (response) => response.writeHead(404).end();
    const env = as === 'openrouter' ? {} : { TIER2_MODEL: 'local-model' };
    const { server, models, ask } = await startClient({ as, sees: false, list, env });
    await ask({ messages });
    expect(server.requests.map(({ pictures }) => pictures)).toEqual([2, 0]);
    expect(await models.canSee(2)).toBe(false);
  });
});

test.each([
  [400, 'messages[0].content must be a string', false],
  [400, 'Invalid content type. image_url is only supported by certain models.', false],
  [400, 'Could not process image', true],
  [400, 'You uploaded an unsupported image.', true],
  [400, 'At most 1 image(s) may be provided in one request', true],
  [413, 'Request Entity Too Large', true],
])('after %i "%s" the words are answered, and canSee is %s', async (status, error, sees) => {
  const { server, models, ask } = await startClient({ as: 'compatible' });
  server.next({ status, error });
  await ask({ messages });
  expect(server.requests[1]).toMatchObject({ pictures: 0, prompt: expect.stringContaining('left out') });
  expect(await models.canSee(2)).toBe(sees);
});

test('an outage does not cost the pictures', async () => {
  const { server, ask } = await startClient({ as: 'compatible' });
  server.next({ status: 503 });
  await ask({ messages });
  expect(server.requests.map(({ pictures }) => pictures)).toEqual([2, 2]);
});

test('each picture is part of the reservation', async () => {
  const { ask, metered } = await startClient();
  await ask({ messages: [{ role: 'user', text: 'Look.' }] });
  await ask({ messages: [{ role: 'user', text: 'Look.', pictures: [picture, picture] }] });
  expect(metered[1].ceilingUsd - metered[0].ceilingUsd).toBeCloseTo(2 * PICTURE_TOKENS * PRICE.input, 8);
});
