import { setTimeout as sleep } from 'node:timers/promises';
import { APIError } from 'openai';
import { type Config, parseConfig } from '../../core/config.ts';
import { messageOf } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import type { Tier } from '../../core/model.ts';
import { askOllamaForSight, fetchModelList, type ListedModel } from './model-list.ts';
import type { Server } from './server.ts';
import type { Timing } from './timing.ts';

/** The parts of a request that some servers refuse, and that we can do without. */
export type Feature =
  | 'tools'
  | 'json_schema'
  | 'json_object'
  | 'stream_options'
  | 'max_tokens'
  | 'reasoning_details'
  | 'pictures'
  /** The model may see, but not one of those that were sent. */
  | 'these_pictures';

export interface Model extends ListedModel {
  /** Grows as the server refuses things, and lasts as long as the client. */
  lacks: Set<Feature>;
  /** What else the server offers, for an error message. */
  alternatives: string[];
}

export type Catalogue = ReturnType<typeof createCatalogue>;

const DEFAULTS = parseConfig({});
const NEAREST_TIERS: Record<Tier, Tier[]> = { 1: [2, 3], 2: [3, 1], 3: [2, 1] };
export const NOT_FOR_CHAT = /embed|rerank|whisper|minilm|\bbge\b/i;

export const settingOf = (tier: Tier) => `TIER${tier}_MODEL` as const;

/** Which model serves each tier, and what is known of it from the server's list and from its refusals. */
export function createCatalogue(server: Server, config: Config, timing: Timing, log: Log) {
  let list: ListedModel[] | undefined;
  let loading: Promise<unknown> | undefined;
  let slow = false;
  const lacking = new Map<string, Set<Feature>>();
  const ollamaSight = new Map<string, Promise<boolean | undefined>>();
  const learnedContext = new Map<string, number>();

  async function load() {
    try {
      list = await fetchModelList(server, AbortSignal.timeout(timing.listTimeoutMs));
      for (const { id, contextTokens, provisional } of list) {
        // Kept for when Ollama has unloaded this model to make room for another.
        if (provisional === false && contextTokens) learnedContext.set(id, contextTokens);
      }
    } catch (error) {
      if (error instanceof APIError && (error.status === 404 || error.status === 405)) list = [];
      log.debug({ cause: server.redact(messageOf(error)) }, 'The model list could not be read');
    } finally {
      loading = undefined;
    }
  }

  /** Never rejects. A list that failed is asked for again, but a slow one is waited for only once. */
  async function ready() {
    if (list) return;
    loading ??= load();
    if (slow) return;
    slow = await Promise.race([loading.then(() => false), sleep(timing.listWaitMs, true, { ref: false })]);
  }

  // Ollama lists `qwen3` as `qwen3:latest`, and OpenRouter takes routing suffixes such as `:nitro`.
  const find = (id: string) =>
    list?.find((model) => model.id === id || model.id === `${id}:latest`) ??
    (server.openRouter ? list?.find((model) => model.id === id.replace(/:(?!free$)\w+$/, '')) : undefined);
  const chatModels = () => (list ?? []).map(({ id }) => id).filter((id) => !NOT_FOR_CHAT.test(id));
  const chosen = (tier: Tier) => config[settingOf(tier)] !== DEFAULTS[settingOf(tier)];

  function idOf(tier: Tier): string {
    const id = config[settingOf(tier)];
    if (server.openRouter || chosen(tier) || find(id)) return id;
    const nearest = NEAREST_TIERS[tier].find(chosen);
    if (nearest) return config[settingOf(nearest)];
    const [only, ...others] = chatModels();
    return only !== undefined && others.length === 0 ? only : id;
  }

  /** Asked once for each model, and again only if Ollama did not answer. */
  function seesOnOllama(id: string): Promise<boolean | undefined> {
    const asking =
      ollamaSight.get(id) ??
      askOllamaForSight(server, id, AbortSignal.timeout(timing.listWaitMs)).catch((error) => {
        if (!(error instanceof APIError && error.status === 404)) ollamaSight.delete(id);
        return undefined;
      });
    ollamaSight.set(id, asking);
    return asking;
  }

  return {
    ready,

    async modelFor(tier: Tier): Promise<Model> {
      await ready();
      const id = idOf(tier);
      const listed = find(id);
      const learned = learnedContext.get(id) ?? learnedContext.get(listed?.id ?? id);
      const lacks = lacking.get(id) ?? new Set();
      lacking.set(id, lacks);
      if (listed?.parameters) {
        if (!listed.parameters.includes('tools')) lacks.add('tools');
        if (!listed.parameters.includes('structured_outputs')) lacks.add('json_schema');
        if (!listed.parameters.includes('response_format')) lacks.add('json_object');
      }
      return {
        prices: [],
        ...listed,
        id,
        contextTokens: config.LLM_CONTEXT_TOKENS ?? learned ?? listed?.contextTokens,
        provisional: listed?.provisional === true && !learned,
        lacks,
        alternatives: server.openRouter ? [] : chatModels(),
      };
    },

    async canSee(tier: Tier): Promise<boolean> {
      await ready();
      const id = idOf(tier);
      if (lacking.get(id)?.has('pictures')) return false;
      const listed = find(id);
      return (listed?.onOllama ? await seesOnOllama(listed.id) : listed?.sees) ?? true;
    },

    learnContext(id: string, contextTokens: number) {
      learnedContext.set(id, contextTokens);
    },

    /** Reads the list again in the background. The old one serves meanwhile. */
    refresh() {
      loading ??= load();
    },

    /** For when the server's models have changed under us. */
    forget() {
      list = undefined;
    },
  };
}
