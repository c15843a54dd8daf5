import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer as readBytes, text as readText } from 'node:stream/consumers';
import { describeServer, type Flavour, IMAGE_REFUSALS, modelsOf } from './model/listing.ts';
import { type Reply, sendError, sendJson, sendReply } from './model/reply.ts';
import { parseRequest, type SeenRequest } from './model/request.ts';
import { findViolation } from './model/rules.ts';
import {
  findAudioViolation,
  type Heard,
  OPENROUTER_SPEECH_MODELS,
  parseTranscription,
  type SeenTranscription,
  sendTranscript,
} from './model/transcription.ts';

export { pause, type Reply } from './model/reply.ts';
export type { SeenRequest } from './model/request.ts';

/** Until an asynchronous script resolves, the client gets no headers. */
export type Script = (request: SeenRequest) => Reply | string | Promise<Reply | string>;

export interface ModelOptions {
  /** `compatible` is a plain server behind LLM_BASE_URL that speaks as vLLM does. */
  as?: Flavour;
  script?: Script;
  /** By default the three default tiers on OpenRouter, and one local model elsewhere. */
  models?: string[];
  contextTokens?: number;
  /** On llama.cpp, a chat template with no place for tools or thinking. */
  plainTemplate?: boolean;
  /** Whether the models take images, as they do by default. A `compatible` server tells only by refusing. */
  sees?: boolean;
  /** Answers `GET /models` in place of the usual list. */
  list?: (response: ServerResponse) => void;
}

export type ModelStandIn = Awaited<ReturnType<typeof startModel>>;

/** A model server on loopback that refuses what the real ones refuse, and answers the rest by script. */
export async function startModel(options: ModelOptions = {}) {
  const flavour = options.as ?? 'openrouter';
  const models = options.models ?? modelsOf(flavour);
  const contextTokens = options.contextTokens ?? (flavour === 'openrouter' ? 200_000 : 32_768);
  const key = flavour === 'openrouter' ? 'sk-or-v1-stand-in-key' : 'stand-in-local-key';
  const base = flavour === 'openrouter' ? '/api/v1' : '/v1';
  const requests: SeenRequest[] = [];
  const violations: string[] = [];
  const queue: (Reply | string)[] = [];
  const transcriptions: SeenTranscription[] = [];
  const heard: Heard[] = [];
  const signedReasoning = new Map<string, unknown[]>();
  let script: Script = options.script ?? (() => 'What makes you say so?');

  async function complete(incoming: IncomingMessage, response: ServerResponse) {
    const sent = await readText(incoming).catch(() => undefined);
    // A client that was killed while it sent its request broke no rule.
    if (sent === undefined) return;
    const request = parseRequest(JSON.parse(sent), incoming.headers);
    requests.push(request);
    response.on('close', () => {
      request.abandoned = !response.writableEnded;
    });
    if (incoming.headers.authorization !== `Bearer ${key}`)
      return sendError(response, 401, 'Invalid API key');
    const known = models.includes(request.model) || models.includes(`${request.model}:latest`);
    if (!known && flavour !== 'llama.cpp') {
      return flavour === 'openrouter'
        ? sendError(response, 400, `${request.model} is not a valid model ID`)
        : sendError(response, 404, `The model \`${request.model}\` does not exist.`);
    }
    const violation = findViolation(request, { flavour, signedReasoning });
    if (violation) {
      violations.push(violation);
      return sendError(response, 400, violation);
    }
    if (request.pictures > 0 && options.sees === false)
      return sendError(response, ...IMAGE_REFUSALS[flavour]);
    const tokens = request.promptTokens + (request.maxTokens ?? 0);
    if (tokens > contextTokens) {
      const message = `This model's maximum context length is ${contextTokens} tokens. You asked for ${tokens}.`;
      return sendError(response, 400, message);
    }
    const reply = queue.shift() ?? (await script(request));
    await sendReply(response, typeof reply === 'string' ? { text: reply } : reply, {
      request,
      flavour,
      signedReasoning,
    });
  }

  async function transcribe(incoming: IncomingMessage, response: ServerResponse) {
    const sent = await readBytes(incoming).catch(() => undefined);
    if (sent === undefined) return;
    const request = await parseTranscription(sent, incoming.headers);
    transcriptions.push(request);
    if (incoming.headers.authorization !== `Bearer ${key}`)
      return sendError(response, 401, 'Invalid API key');
    if (flavour === 'openrouter' && !OPENROUTER_SPEECH_MODELS.includes(request.model))
      return sendError(response, 400, `Model ${request.model} does not exist`);
    const violation = findAudioViolation(request);
    if (violation) {
      violations.push(violation);
      return sendError(response, 400, violation);
    }
    await sendTranscript(response, heard.shift() ?? {}, flavour);
  }

  async function route(incoming: IncomingMessage, response: ServerResponse) {
    const path = incoming.url ?? '';
    if (incoming.method === 'POST' && path === `${base}/chat/completions`)
      return complete(incoming, response);
    const hears = flavour === 'openrouter' || flavour === 'compatible';
    if (hears && incoming.method === 'POST' && path === `${base}/audio/transcriptions`)
      return transcribe(incoming, response);
    if (options.list && path === `${base}/models`) return options.list(response);
    const page = describeServer(flavour, models, contextTokens, {
      lastUsed: requests.at(-1)?.model,
      plainTemplate: options.plainTemplate,
      sees: options.sees,
    })[path];
    return page ? sendJson(response, 200, page) : sendError(response, 404, 'Not Found');
  }

  const server = createServer((incoming, response) =>
    route(incoming, response).catch((error) => {
      violations.push(`The request or the script failed: ${error.stack}`);
      response.destroy();
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`;
  const env: Record<string, string> =
    flavour === 'openrouter'
      ? { OPENROUTER_API_URL: url, OPENROUTER_API_KEY: key }
      : { LLM_BASE_URL: url, LLM_API_KEY: key };

  return {
    url,
    env,
    /** Every chat request in order, refused ones included. */
    requests,
    /** Every upload to `/audio/transcriptions`, which the Ollama and llama.cpp flavours lack. */
    transcriptions,
    /** Malformed requests, and scripts that threw. A wrong key, model or length is only refused. */
    violations,
    script(next: Script) {
      script = next;
    },
    /** Answers the next requests with these, ahead of the script. */
    next(...replies: (Reply | string)[]) {
      queue.push(...replies);
    },
    /** Answers the next transcriptions with these. With none left, a recording is silent. */
    hear(...results: (Heard | string)[]) {
      heard.push(...results.map((result) => (typeof result === 'string' ? { text: result } : result)));
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
