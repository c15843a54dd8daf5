import { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import { ZodError } from 'zod';
import { ModelError, type ModelFailure } from '../../core/model.ts';
import { oneLine, plural, shorten, storable } from '../../core/text.ts';
import type { Feature, Model } from './catalogue.ts';
import { isRecord, parseJson } from './json.ts';
import type { Server } from './server.ts';

/** A reply that began but is not whole. The message follows the server's name, as in `broke off its reply`. */
export class BrokenReply extends Error {}

export interface Failure {
  error: ModelError;
  /** Another attempt may go better. */
  transient: boolean;
  retryAfterMs?: number | undefined;
  /** The part of the request that the server objected to. */
  unsupported?: Feature | undefined;
  /** The model's context size, if the server named it. */
  contextTokens?: number | undefined;
}

export interface Circumstances {
  server: Server;
  model: Pick<Model, 'id' | 'alternatives' | 'sees'>;
  /** The setting that names the model. */
  setting: string;
  uses: ReadonlySet<Feature>;
}

const OVERFLOW =
  /maximum context length|context[ _](length|size|window).{0,20}exceeded|exceeds? .{0,30}context|exceed_context|prompt (is )?too long|maximum model length|input token count.{0,30}exceeds|is too large.{0,80}context/i;
const CONTEXT_SIZE =
  /(?:maximum context length is|maximum model length of|available context size \(|"n_ctx":|tokens > ) ?(\d+)/i;
const UNKNOWN_MODEL =
  /not a valid model|model_not_found|(invalid|unknown|no such) model|model\b.{0,120}(not found|does not exist)|no endpoints found for/i;
const NO_CREDIT = /insufficient[ _](credits|quota|balance)|key limit exceeded/i;
const BAD_KEY = /(invalid|incorrect)[ _]api[ _]key|api key not valid/i;
const MODERATED = /moderation|flagged|content[ _](policy|filter)|prohibited_content/i;
const FORMAT =
  /response_format|json[ _]?(schema|object|mode)|structured.outputs?|grammar|schema|requested parameters/i;
const BLIND =
  /(support|accept)s? (for )?(image|vision|multi-?modal)(?![ _](format|type|size))|(image(s|_url|[ _]inputs?)?|vision)\W{1,3}(is |are )?(not |un|only )supported|not a multi-?modal|required for image input|(unknown variant|unsupported content part type)\W{1,6}image_url|at most 0 image/i;
const OBJECTIONS: [Feature, RegExp][] = [
  ['pictures', BLIND],
  ['reasoning_details', /signature|reasoning_details|encrypted.content/i],
  ['stream_options', /stream_options/],
  ['max_tokens', /max_completion_tokens.{0,10}instead/],
  ['json_schema', FORMAT],
  ['json_object', FORMAT],
  [
    'tools',
    /support.{0,20}(tool|function)|(tool|function).{0,40}(not supported|unsupported|requires)|tool_choice/i,
  ],
];

/** Undefined for an error that is not the server's, such as a fault in a listener. */
export function diagnose(cause: unknown, circumstances: Circumstances): Failure | undefined {
  const { server } = circumstances;
  const unavailable = (clause: string, transient = true) => ({
    error: new ModelError('unavailable', `${server.label} ${clause}`),
    transient,
  });
  if (cause instanceof BrokenReply) return unavailable(cause.message);
  if (cause instanceof APIConnectionError) {
    if (/ByteString|invalid header value/.test(String(cause.cause))) {
      const clause = `${server.keySetting} holds a character that no key has; paste it again`;
      return { error: new ModelError('credentials', clause), transient: false };
    }
    const fix = server.openRouter ? 'check the network' : `check that it is running at ${server.urlSetting}`;
    return unavailable(`could not be reached; ${fix}`, !(cause instanceof APIConnectionTimeoutError));
  }
  if (cause instanceof APIError) return diagnoseAnswer(cause, circumstances);
  if (cause instanceof SyntaxError || cause instanceof ZodError)
    return unavailable('sent an unreadable reply');
  if (isDisconnect(cause)) return unavailable('broke off its reply');
  return undefined;
}

function diagnoseAnswer(cause: APIError, { server, model, setting, uses }: Circumstances): Failure {
  const body: Record<string, unknown> = isRecord(cause.error) ? cause.error : {};
  // An error inside a stream has no HTTP status of its own, and carries one as its code.
  const status = cause.status ?? Number(body.code);
  const evidence = cause.error ? JSON.stringify(cause.error) : cause.message;
  const quote = quoteOf(cause, server);
  const final = (code: ModelFailure, clause: string) => ({
    error: new ModelError(code, clause),
    transient: false,
  });

  if (status === 402 || NO_CREDIT.test(evidence)) {
    return final(
      'credit',
      `${server.label} has too little credit for this key; add some, or raise the key's limit`,
    );
  }
  if (status !== 401 && status !== 429 && MODERATED.test(evidence))
    return { error: refusal(setting), transient: false };
  if (status === 401 || BAD_KEY.test(evidence)) {
    return final('credentials', `${server.label} rejected the API key; check ${server.keySetting}`);
  }
  if (status === 403) {
    return final(
      'credentials',
      `${server.label} denied access${quote}; check ${server.keySetting} and ${setting}`,
    );
  }
  // Pictures are most of a request's bytes, and few of its tokens.
  if ((status === 413 && !uses.has('pictures')) || (status !== 429 && OVERFLOW.test(evidence))) {
    const fix = server.openRouter ? `set ${setting} to a model with more` : 'give the model server more';
    return {
      ...final('context-overflow', `the conversation is too long for the context of ${model.id}; ${fix}`),
      contextTokens: Number(CONTEXT_SIZE.exec(evidence)?.[1]) || undefined,
    };
  }
  if (status === 429 || status === 408) {
    const retryAfterMs = readRetryAfter(cause.headers);
    const daily = /per-day/.test(evidence);
    const when =
      retryAfterMs && retryAfterMs > 60_000
        ? `in ${plural(Math.ceil(retryAfterMs / 60_000), 'minute')}`
        : 'shortly';
    const clause = daily
      ? `today's free requests are used up; set ${setting} to a paid model, or wait a day`
      : `${server.label} is too busy for ${model.id}; try again ${when}`;
    return { error: new ModelError('unavailable', clause), transient: !daily, retryAfterMs };
  }

  const unsupported = OBJECTIONS.find(
    ([feature, wording]) => uses.has(feature) && wording.test(evidence),
  )?.[0];
  if (!unsupported && UNKNOWN_MODEL.test(evidence)) {
    const choice =
      model.alternatives.length > 0
        ? `one of ${model.alternatives.slice(0, 5).join(', ')}`
        : 'one that it has';
    return final('unknown-model', `${server.label} has no model ${model.id}; set ${setting} to ${choice}`);
  }
  if (!unsupported && cause.status === 404) {
    return server.openRouter
      ? final('unknown-model', `OpenRouter cannot serve ${model.id}${quote}; set ${setting} to another model`)
      : final(
          'unavailable',
          'the model server has no chat API there; check LLM_BASE_URL, which usually ends in /v1',
        );
  }
  const rejected = cause.status !== undefined && cause.status < 500 && cause.status !== 409;
  const what = rejected ? 'rejected the request' : 'failed';
  return {
    error: new ModelError(
      'unavailable',
      `${server.label} ${what}${quote || ` (HTTP ${cause.status ?? 200})`}`,
    ),
    transient: !rejected,
    retryAfterMs: readRetryAfter(cause.headers),
    unsupported:
      unsupported ?? (rejected && uses.has('pictures') ? blamePictures(status, evidence, model) : undefined),
  };
}

/** For a refusal in unknown words. A server that takes only text may object to content that is not a string. */
function blamePictures(status: number, evidence: string, model: Circumstances['model']): Feature {
  const aboutThese = status === 413 || /image(?!_url|\\?\/)/i.test(evidence);
  return model.sees || aboutThese ? 'these_pictures' : 'pictures';
}

/** The server's own words in brackets, after a space, or nothing. */
export function quoteOf(cause: APIError, server: Server): string {
  const said = shorten(oneLine(server.redact(storable(wordsOf(cause.error)))), 200).replace(/\.$/, '');
  return said ? ` (${said})` : '';
}

export function isDisconnect(error: unknown): boolean {
  return error instanceof TypeError && error.message === 'terminated';
}

export function refusal(setting: string): ModelError {
  return new ModelError(
    'refused',
    `the model declined to answer; reword it, or set ${setting} to another model`,
  );
}

/** OpenRouter says only "Provider returned error", and passes on the provider's own body as a string. */
function wordsOf(body: unknown): string {
  if (typeof body === 'string') return isRecord(parseJson(body)) ? wordsOf(parseJson(body)) : body;
  if (!isRecord(body)) return '';
  return (
    wordsOf(isRecord(body.metadata) && body.metadata.raw) ||
    wordsOf(body.message ?? body.error ?? body.detail)
  );
}

function readRetryAfter(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return ms > 0 ? ms : undefined;
}
