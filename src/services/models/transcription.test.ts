import { expect, onTestFinished, test } from 'vitest';
import { question, startClient } from '../../../test/stand-ins/model/client.ts';
import { TRANSCRIPTION_COST_USD } from '../../../test/stand-ins/model/transcription.ts';
import { pause, startModel } from '../../../test/stand-ins/model.ts';
import { ModelError } from '../../core/model.ts';

const voice = { name: 'voice-message.mp3', bytes: Buffer.from('OggS\0\x02'.padEnd(12_000, 'OpusHead')) };

async function startSpeechServer() {
  const speech = await startModel({ as: 'compatible' });
  onTestFinished(speech.close);
  return speech;
}

test('the OpenRouter key alone transcribes, under a name that fits the content, and is metered', async () => {
  const { server, models, metered } = await startClient();
  server.hear(' The scores\0 are\n scaled. \ud83d');
  expect(await models.transcribe(voice)).toBe('The scores are scaled. \ufffd');
  const [sent] = server.transcriptions;
  expect(sent).toMatchObject({ name: 'recording.ogg', mediaType: 'audio/ogg' });
  expect(sent.bytes.equals(voice.bytes)).toBe(true);
  expect(metered).toMatchObject([
    {
      model: 'openai/whisper-large-v3-turbo',
      purpose: 'transcription',
      ceilingUsd: expect.closeTo(0.001, 6),
      usage: { costUsd: TRANSCRIPTION_COST_USD, estimated: false },
    },
  ]);
});

test('silence is an empty string', async () => {
  const { server, models } = await startClient();
  server.hear(' you', ' ...', ' [BLANK_AUDIO]\n', { status: 400, error: 'Audio file is too short.' });
  for (let turn = 0; turn < 4; turn++) expect(await models.transcribe(voice)).toBe('');
});

test('a transcription server works with no chat model', async () => {
  const speech = await startSpeechServer();
  const env = { TRANSCRIPTION_BASE_URL: speech.url, TRANSCRIPTION_API_KEY: speech.env.LLM_API_KEY };
  const { models, metered } = await startClient({ env: { ...env, OPENROUTER_API_KEY: '' } });
  speech.hear('Heard.');
  expect(await models.transcribe(voice)).toBe('Heard.');
  expect(metered).toMatchObject([{ model: 'whisper-1', ceilingUsd: 0, usage: { costUsd: 0 } }]);
  expect([models.configured, await models.canSee(3)]).toEqual([false, false]);
  await expect(models.stream(question)).rejects.toMatchObject({ code: 'unconfigured' });
});

test.each(['openrouter', 'compatible'] as const)('the %s key stays with its own server', async (as) => {
  const speech = await startSpeechServer();
  const { models } = await startClient({ as, env: { TRANSCRIPTION_BASE_URL: speech.url } });
  await expect(models.transcribe(voice)).rejects.toThrow('check TRANSCRIPTION_API_KEY');
  expect(speech.transcriptions[0].headers.authorization).toBeUndefined();
});

test('OpenRouter transcribes with its own key beside a local chat model', async () => {
  const openRouter = await startModel();
  onTestFinished(openRouter.close);
  const env = { ...openRouter.env, TRANSCRIPTION_BASE_URL: openRouter.url };
  const { models } = await startClient({ as: 'ollama', env });
  openRouter.hear('Heard.');
  expect(await models.transcribe(voice)).toBe('Heard.');
});

test.each([
  [{}, 'faster-whisper-small'],
  [{ TRANSCRIPTION_MODEL: 'parakeet' }, 'parakeet'],
])('with %o a local server is asked for %s', async (env, model) => {
  const client = await startClient({ as: 'compatible', models: ['qwen3', 'faster-whisper-small'], env });
  await client.models.transcribe(voice);
  expect(client.server.transcriptions).toMatchObject([{ model }]);
});

test.each([
  [{ env: { OPENROUTER_API_KEY: '' } }, 'unconfigured', 'set OPENROUTER_API_KEY or TRANSCRIPTION_BASE_URL'],
  [{ as: 'ollama' }, 'unconfigured', 'set TRANSCRIPTION_BASE_URL'],
  [{ env: { TRANSCRIPTION_MODEL: 'acme/ears' } }, 'unknown-model', 'set TRANSCRIPTION_MODEL'],
])('%o names its fix', async (options, code, fix) => {
  const { models } = await startClient(options);
  await expect(models.transcribe(voice)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(fix),
  });
});

test.each([
  [{ status: 402 }, 1, 'too little credit'],
  [{ status: 413 }, 1, 'shorter parts'],
  [{ status: 400, error: 'Could not decode' }, 1, '(Could not decode); record it again'],
  [{ status: 429, headers: { 'retry-after': '600' } }, 1, 'in 10 minutes'],
  [{ status: 503 }, 3, 'failed (Provider returned error); try again'],
  [{ raw: '{"error": {"code": 502, "message": "Upstream is down"}}' }, 3, 'Upstream is down'],
  [{ raw: '{"words": []}' }, 3, 'unreadable reply'],
  [{ raw: '<!doctype html>' }, 3, 'a web page'],
])('%j gets %i attempts', async (failure, attempts, words) => {
  const { server, models, metered } = await startClient();
  server.hear(failure, failure, failure, 'Too late.');
  await expect(models.transcribe(voice)).rejects.toThrow(words);
  expect(metered.map(({ outcome }) => outcome)).toEqual(Array(attempts).fill('failed'));
});

test('a failed attempt is free, and a cost that is not reported is estimated', async () => {
  const { server, models, metered } = await startClient();
  server.hear({ status: 500 }, { text: 'Again.', usage: { seconds: 3 } });
  expect(await models.transcribe(voice)).toBe('Again.');
  expect(metered.map(({ usage }) => usage)).toMatchObject([
    { costUsd: 0 },
    { costUsd: expect.closeTo(0.0005, 6), estimated: true },
  ]);
});

test('nothing is uploaded that is too large, empty, of no known kind or over budget', async () => {
  const meter = () => Promise.reject(new ModelError('budget', 'no room'));
  const { server, models } = await startClient({ meter });
  const refused = (bytes: Uint8Array) => expect(models.transcribe({ name: 'clip', bytes })).rejects;
  await refused(new Uint8Array(25 * 2 ** 20 + 1)).toThrow('larger than 25 MB');
  await refused(new Uint8Array()).toThrow('is empty');
  await refused(new Uint8Array(64)).toThrow('no known format');
  await refused(voice.bytes).toThrow('no room');
  expect(server.transcriptions).toEqual([]);
});

test('a server that never answers is given up on after one attempt', async () => {
  const { server, models, metered } = await startClient({ timing: { firstOutputMs: 20 } });
  server.hear({ after: pause() });
  await expect(models.transcribe(voice)).rejects.toThrow('did not answer in time');
  expect(metered).toHaveLength(1);
});

test('a transcription can be stopped', async () => {
  const { server, models, metered } = await startClient();
  const gate = pause();
  const controller = new AbortController();
  server.hear({ after: gate });
  const words = models.transcribe(voice, controller.signal);
  await gate.reached;
  controller.abort(new Error('Stopped'));
  await expect(words).rejects.toThrow('Stopped');
  expect(metered).toMatchObject([{ outcome: 'failed', usage: { estimated: true } }]);
});
