import { APIError } from 'openai';
import { ModelError, type ModelFailure } from '../../core/model.ts';
import { diagnose, type Failure, quoteOf } from './failures.ts';
import type { Server } from './server.ts';

const NO_HEARING = /not support.{0,30}(audio|transcri)|(audio input|transcriptions?).{0,20}not supported/i;
const TOO_SHORT = /too[ _]short/i;

/** A server may refuse a recording of an instant, in which nothing was said. */
export function isTooShort(cause: unknown): boolean {
  return cause instanceof APIError && cause.status === 400 && TOO_SHORT.test(cause.message);
}

/** Keys, credit and outages go as for chat. The rest has fixes of its own. */
export function diagnoseTranscription(cause: unknown, server: Server, id: string): Failure | undefined {
  const model = { id, alternatives: [] };
  const failure = diagnose(cause, { server, model, setting: 'TRANSCRIPTION_MODEL', uses: new Set() });
  if (!failure || !(cause instanceof APIError)) return failure;
  const final = (code: ModelFailure, clause: string) => ({
    error: new ModelError(code, clause),
    transient: false,
  });

  if (failure.error.code === 'context-overflow')
    return final('refused', `the recording is too long for ${server.label}; send it in shorter parts`);
  if (failure.error.code !== 'unavailable') return failure;
  if ([404, 405, 501].includes(cause.status) || NO_HEARING.test(cause.message)) {
    const fix =
      server.urlSetting === 'TRANSCRIPTION_BASE_URL'
        ? 'check TRANSCRIPTION_BASE_URL, which usually ends in /v1'
        : 'set TRANSCRIPTION_BASE_URL to a server that does';
    return final('unconfigured', `${server.label} does not transcribe speech; ${fix}`);
  }
  if ([400, 415, 422].includes(cause.status)) {
    const fix = 'record it again, or set TRANSCRIPTION_MODEL to another model';
    return final('refused', `${server.label} could not use the recording${quoteOf(cause, server)}; ${fix}`);
  }
  if (cause.status === undefined || cause.status < 500) return failure;
  // A local server may say only 500 when it lacks the model, or a decoder for the format.
  const fix = server.openRouter ? 'try again shortly' : 'check TRANSCRIPTION_MODEL and the server’s log';
  return { ...failure, error: new ModelError('unavailable', `${failure.error.message}; ${fix}`) };
}
