import { z } from 'zod';
import type { Server } from './server.ts';

/** Dollars a token. */
export interface Price {
  input: number;
  output: number;
}

export interface ListedModel {
  id: string;
  contextTokens?: number | undefined;
  /** Ollama tells a model's context only while it is loaded, so the size is its default for now. */
  provisional?: boolean;
  maxOutputTokens?: number | undefined;
  /** The request fields that the model takes, where the server says. */
  parameters?: string[] | undefined;
  /** Whether it takes images, where the server's list says. */
  sees?: boolean | undefined;
  /** Ollama's list does not say, so it is asked about each model. */
  onOllama?: boolean;
  /** Each price holds for prompts of `from` tokens or more. */
  prices: (Price & { from: number })[];
}

const OLLAMA_DEFAULT_CONTEXT_TOKENS = 4096;

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const tokens = lenient(z.number().int().positive());
// OpenRouter's routers are priced "-1", which means unknown.
const rate = z.string().transform(Number).pipe(z.number().nonnegative());
const rates = z.object({
  prompt: rate,
  completion: rate,
  input_cache_write: lenient(rate),
  min_prompt_tokens: tokens,
});
const entrySchema = z.object({
  id: z.string(),
  owned_by: lenient(z.string()),
  context_length: tokens,
  context_window: tokens,
  max_model_len: tokens,
  meta: lenient(z.object({ n_ctx: tokens })),
  top_provider: lenient(z.object({ context_length: tokens, max_completion_tokens: tokens })),
  architecture: lenient(z.object({ input_modalities: z.array(z.string()) })),
  supported_parameters: lenient(z.array(z.string())),
  pricing: lenient(rates.extend({ overrides: lenient(z.array(rates)) })),
});
const listSchema = z.object({ data: z.array(lenient(entrySchema)).nullable() });
const llamaCppProps = z.object({
  default_generation_settings: z.object({ n_ctx: tokens }),
  modalities: lenient(z.object({ vision: z.boolean() })),
  chat_template: lenient(z.string()),
  chat_template_caps: lenient(z.object({ supports_tools: z.boolean() })),
});
const ollamaRunning = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens })) });
const ollamaDetails = z.object({ capabilities: z.array(z.string()) });

type Entry = z.output<typeof entrySchema>;

export async function fetchModelList(server: Server, signal: AbortSignal): Promise<ListedModel[]> {
  const { data } = listSchema.parse(await server.sdk.get('/models', { signal }));
  const entries = (data ?? []).filter((entry) => entry !== undefined);
  const served = server.openRouter ? undefined : await askLocalServer(server, entries, signal);

  return entries.map((entry) => ({
    id: entry.id,
    contextTokens: listedContext(entry),
    maxOutputTokens: entry.top_provider?.max_completion_tokens,
    parameters: entry.supported_parameters,
    sees: entry.architecture?.input_modalities.includes('image'),
    ...served?.(entry),
    prices: (entry.pricing ? [entry.pricing, ...(entry.pricing.overrides ?? [])] : []).map((price) => ({
      from: price.min_prompt_tokens ?? 0,
      input: Math.max(price.prompt, price.input_cache_write ?? 0),
      output: price.completion,
    })),
  }));
}

/** Some versions of Ollama drop the images for a model that cannot see, and answer all the same. */
export async function askOllamaForSight(server: Server, model: string, signal: AbortSignal) {
  const details = await server.sdk.post(`${rootOf(server)}/api/show`, { body: { model }, signal });
  return ollamaDetails.safeParse(details).data?.capabilities.includes('vision');
}

const rootOf = (server: Server) => server.url.replace(/\/v1$/, '');

function listedContext(entry: Entry): number | undefined {
  const sizes = [
    entry.context_length,
    entry.top_provider?.context_length,
    entry.context_window,
    entry.max_model_len,
    entry.meta?.n_ctx,
  ].filter((size) => size !== undefined);
  return sizes.length > 0 ? Math.min(...sizes) : undefined;
}

/** llama.cpp and Ollama serve less context than a model was trained for, and say how much outside `/v1`. */
async function askLocalServer(server: Server, entries: Entry[], signal: AbortSignal) {
  const ask = <Output>(path: string, schema: z.ZodType<Output>) =>
    server.sdk.get(rootOf(server) + path, { signal }).then(
      (body) => schema.safeParse(body).data,
      () => undefined,
    );

  if (entries.some((entry) => entry.owned_by === 'llamacpp')) {
    const props = await ask('/props', llamaCppProps);
    return (entry: Entry) => ({
      contextTokens: props?.default_generation_settings.n_ctx ?? listedContext(entry),
      parameters: props && parametersOfTemplate(props),
      sees: props?.modalities?.vision,
    });
  }
  if (entries.some(listedContext)) return undefined;
  if (entries.some((entry) => entry.owned_by === 'library' || entry.id.includes(':'))) {
    const running = await ask('/api/ps', ollamaRunning);
    if (!running) return undefined;
    return ({ id }: Entry) => {
      const loaded = running.models.find((model) => model.name === id);
      return {
        contextTokens: loaded?.context_length ?? OLLAMA_DEFAULT_CONTEXT_TOKENS,
        provisional: !loaded,
        onOllama: true,
      };
    };
  }
  return undefined;
}

/** llama.cpp refuses nothing: tools and their calls that the chat template has no place for never reach the model. */
function parametersOfTemplate(props: z.output<typeof llamaCppProps>): string[] | undefined {
  if (!props.chat_template || !props.chat_template_caps) return undefined;
  return [
    'response_format',
    'structured_outputs',
    ...(props.chat_template_caps.supports_tools ? ['tools'] : []),
    ...(/think|thought|reason/i.test(props.chat_template) ? ['reasoning'] : []),
  ];
}
