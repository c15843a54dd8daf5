import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { z } from 'zod';
import type { Flavour } from './listing.ts';
import { sendError, sendJson } from './reply.ts';

export interface Heard {
  text?: string;
  /** Refuses the request with this HTTP status, and `error` as the message. */
  status?: number;
  error?: string;
  headers?: Record<string, string>;
  /** By default OpenRouter reports ten seconds at `TRANSCRIPTION_COST_USD`, and other servers nothing. */
  usage?: false | { cost?: number; seconds?: number; input_tokens?: number; output_tokens?: number };
  /** A whole body to send untouched, with `status` or 200. */
  raw?: string;
  /** The answer waits for this, such as a `pause()`. */
  after?: { wait(): Promise<void> };
}

export type SeenTranscription = Awaited<ReturnType<typeof parseTranscription>>;

export const TRANSCRIPTION_COST_USD = 0.0001;
export const OPENROUTER_SPEECH_MODELS = [
  'openai/whisper-large-v3-turbo',
  'openai/whisper-1',
  'openai/gpt-4o-mini-transcribe',
];

/** What a file with each accepted extension begins with, in hexadecimal. */
const CONTAINERS: Record<string, RegExp> = {
  ogg: /^4f676753/,
  webm: /^1a45dfa3/,
  m4a: /^.{8}66747970/,
  mp4: /^.{8}66747970/,
  wav: /^52494646/,
  flac: /^664c6143/,
  mp3: /^(494433|ff)/,
  aac: /^fff/,
};
const formSchema = z.strictObject({
  model: z.string().min(1),
  file: z.instanceof(File),
  response_format: z.literal('json').optional(),
  language: z.string().length(2).optional(),
});

/** Throws for anything but a well-formed multipart form with known fields. */
export async function parseTranscription(body: Buffer, headers: IncomingHttpHeaders) {
  const type = z.string().startsWith('multipart/form-data; boundary=').parse(headers['content-type']);
  const form = await new Response(new Uint8Array(body), { headers: { 'content-type': type } }).formData();
  const { model, file } = formSchema.parse(Object.fromEntries(form));
  return {
    model,
    name: file.name,
    mediaType: file.type,
    bytes: Buffer.from(await file.arrayBuffer()),
    headers,
  };
}

export function findAudioViolation({ name, bytes }: SeenTranscription): string | undefined {
  if (bytes.length > 25 * 2 ** 20) return 'Maximum content size limit (26214400) exceeded';
  const container = CONTAINERS[name.split('.').at(-1) ?? ''];
  if (container?.test(bytes.toString('hex', 0, 8))) return undefined;
  return `Invalid file format for ${name}. Supported formats: ${Object.keys(CONTAINERS).join(', ')}`;
}

export async function sendTranscript(response: ServerResponse, heard: Heard, flavour: Flavour) {
  await heard.after?.wait();
  if (heard.raw !== undefined) return void response.writeHead(heard.status ?? 200).end(heard.raw);
  if (heard.status)
    return sendError(response, heard.status, heard.error ?? 'Provider returned error', heard.headers);
  const usage = heard.usage ?? (flavour === 'openrouter' && { seconds: 10, cost: TRANSCRIPTION_COST_USD });
  sendJson(response, 200, { text: heard.text ?? '', ...(usage && { usage }) });
}
