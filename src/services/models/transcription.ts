import { APIError } from 'openai';
import { z } from 'zod';
import { unlessAborted } from '../../core/abort.ts';
import type { Config } from '../../core/config.ts';
import type { Log } from '../../core/log.ts';
import { type Meter, ModelError, type Recording, type Usage } from '../../core/model.ts';
import { oneLine, storable } from '../../core/text.ts';
import { formatOf } from '../media/index.ts';
import { NO_USAGE } from './cost.ts';
import { BrokenReply } from './failures.ts';
import { connect } from './server.ts';
import { backOff, defaultTiming, MAX_ATTEMPTS, type Timing } from './timing.ts';
import { diagnoseTranscription, isTooShort } from './transcription-failures.ts';
import { defaultSpeechModel, transcriptionEndpoint } from './transcription-server.ts';

const MAX_BYTES = 25 * 2 ** 20;
/** A cent a minute at 16 kbit/s: dearer than Whisper anywhere, and denser than chat apps record. */
const CAUTIOUS = { usdPerSecond: 0.01 / 60, bytesPerSecond: 2000 };
/** What whisper.cpp writes where nothing was said. */
const SILENCE_MARK = /\[\s*(BLANK_AUDIO|silence)\s*\]/gi;
/** Whisper's answer to a silent recording is a bare "you", or dots. */
const NO_WORDS = /^(you|[\p{P} ]*)$/iu;

const count = z.number().nonnegative().optional().catch(undefined);
const answerSchema = z.object({
  text: z.string(),
  usage: z
    .object({ cost: count, seconds: count, input_tokens: count, output_tokens: count })
    .optional()
    .catch(undefined),
});
const errorSchema = z.object({
  error: z.looseObject({}).or(z.string().transform((message) => ({ message }))),
});

type Answer = z.output<typeof answerSchema>;

export function openTranscriber(options: { config: Config; log: Log; timing?: Partial<Timing> }) {
  const { config, log } = options;
  const server = connect(config, transcriptionEndpoint(config));
  const timing = { ...defaultTiming(server.openRouter), ...options.timing };
  let charges = server.openRouter;
  let workingModel = config.TRANSCRIPTION_MODEL;

  /** Undefined if the server took too long. */
  async function upload(body: FormData, signal: AbortSignal): Promise<Answer | undefined> {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    const watchdog = setTimeout(hangUp, timing.firstOutputMs);
    signal.addEventListener('abort', hangUp);
    try {
      signal.throwIfAborted();
      const response = await server.sdk
        .post('/audio/transcriptions', { body, signal: connection.signal })
        .asResponse();
      const text = await response.text();
      if (text.trimStart().startsWith('<'))
        throw new BrokenReply(
          `answered with a web page; check ${server.urlSetting}, which usually ends in /v1`,
        );
      const json: unknown = JSON.parse(text);
      const error = errorSchema.safeParse(json).data?.error;
      if (error) throw new APIError(undefined, error, undefined, undefined);
      return answerSchema.parse(json);
    } catch (error) {
      if (connection.signal.aborted) return undefined;
      if (isTooShort(error)) return { text: '', usage: { cost: 0 } };
      throw error;
    } finally {
      clearTimeout(watchdog);
      signal.removeEventListener('abort', hangUp);
    }
  }

  async function transcribe(meter: Meter, recording: Recording, signal: AbortSignal): Promise<string> {
    const { name, blob } = fileOf(recording);
    const model =
      workingModel ?? (await unlessAborted(defaultSpeechModel(server, timing.listTimeoutMs), signal));
    const form = new FormData();
    form.set('model', model);
    form.set('response_format', 'json');
    form.set('file', blob, name);
    const longestSeconds = blob.size / CAUTIOUS.bytesPerSecond;

    for (let attempts = 1; ; attempts++) {
      const usdPerSecond = charges && !model.endsWith(':free') ? CAUTIOUS.usdPerSecond : 0;
      const ceilingUsd = longestSeconds * usdPerSecond;
      const record = await meter({ model, tier: 1, purpose: 'transcription', ceilingUsd, underWay: false });
      let answer: Answer | undefined;
      let cause: unknown;
      try {
        answer = await upload(form, signal);
      } catch (error) {
        cause = error;
      }
      const usage = cause instanceof APIError ? NO_USAGE : usageOf(answer, longestSeconds, usdPerSecond);
      if (usage.costUsd > 0) charges = true;
      await record(usage, answer ? 'ok' : 'failed').catch((err) =>
        log.error({ err, usage }, 'The cost of a transcription could not be recorded'),
      );
      if (answer) {
        workingModel = model;
        return wordsOf(answer.text);
      }

      signal.throwIfAborted();
      // The same recording would take as long again, so a time-out is not retried.
      if (!cause)
        throw new ModelError(
          'unavailable',
          `${server.label} did not answer in time; send a shorter recording`,
        );
      const failure = diagnoseTranscription(cause, server, model);
      if (!failure) throw cause;
      log.warn({ model, cause: failure.error.message }, 'A transcription failed');
      if (failure.error.code === 'unknown-model') workingModel = config.TRANSCRIPTION_MODEL;
      const askedToWaitMs = failure.retryAfterMs ?? 0;
      if (!failure.transient || attempts === MAX_ATTEMPTS || askedToWaitMs > timing.longestRetryAfterMs)
        throw failure.error;
      await backOff(timing, attempts, askedToWaitMs, signal);
    }
  }

  return { transcribe, close: server.close };
}

/** Servers choose a decoder by the extension, and chat apps often give the wrong one. */
function fileOf({ name, bytes }: Recording): { name: string; blob: Blob } {
  if (bytes.length > MAX_BYTES)
    throw new ModelError('refused', 'the recording is larger than 25 MB; send it in shorter parts');
  if (bytes.length === 0) throw new ModelError('refused', 'the recording is empty; record it again');
  const format = formatOf(bytes);
  const known = format?.kind === 'audio' ? format : undefined;
  const extension = known?.extension ?? /\.(\w{2,4})$/.exec(name)?.[1]?.toLowerCase();
  if (!extension)
    throw new ModelError('refused', 'the recording is in no known format; send it as MP3, M4A, Ogg or WAV');
  return {
    name: `recording.${extension}`,
    blob: new Blob([Buffer.from(bytes)], { type: known?.mediaType ?? '' }),
  };
}

function wordsOf(text: string): string {
  const words = oneLine(storable(text).replace(SILENCE_MARK, ''));
  return NO_WORDS.test(words) ? '' : words;
}

function usageOf(answer: Answer | undefined, longestSeconds: number, usdPerSecond: number): Usage {
  const { cost, seconds = longestSeconds, input_tokens = 0, output_tokens = 0 } = answer?.usage ?? {};
  return {
    ...NO_USAGE,
    inputTokens: Math.round(input_tokens),
    outputTokens: Math.round(output_tokens),
    costUsd: cost ?? seconds * usdPerSecond,
    estimated: cost === undefined && usdPerSecond > 0,
  };
}
