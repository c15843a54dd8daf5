import { attempt, type Check, type Examine, failed, passed, type Verdict, warned } from '../../core/check.ts';
import type { Config } from '../../core/config.ts';
import { createLog } from '../../core/log.ts';
import type { Tier } from '../../core/model.ts';
import { createCatalogue, settingOf } from './catalogue.ts';
import { fetchModelList, type ListedModel } from './model-list.ts';
import { examineAccount } from './openrouter-account.ts';
import { hasStatus, unreachable, withServer } from './probe.ts';
import { connect, type Server } from './server.ts';
import { defaultTiming } from './timing.ts';

const TIERS: Tier[] = [1, 2, 3];
/** Below this, a dialogue leaves little room for the source's passages. */
const SMALL_CONTEXT_TOKENS = 8192;
const MORE_CONTEXT = {
  ollama: 'To raise it, start Ollama with `OLLAMA_CONTEXT_LENGTH=16384 ollama serve`.',
  other: 'Restart the server with a larger context, such as `-c 16384` for llama.cpp.',
};

interface Choice {
  setting: string;
  id: string;
  listed: ListedModel | undefined;
}

const count = (tokens: number) => `${tokens.toLocaleString('en')} tokens`;

/** The model that each tier would really ask for. */
async function choose(server: Server, config: Config, list: ListedModel[]): Promise<Choice[]> {
  const timing = defaultTiming(server.openRouter);
  // A turn goes on without a slow list. Here that would blame a model that is there.
  const patient = { ...timing, listWaitMs: timing.listTimeoutMs };
  const catalogue = createCatalogue(server, config, patient, createLog('silent'));
  // llama.cpp answers with its one model, whatever name it is asked for.
  const takesAnyName =
    !server.openRouter &&
    list.length === 1 &&
    (await server.sdk.get(server.sdk.baseURL.replace(/(\/v1)?$/, '/props')).then(Boolean, () => false));
  return Promise.all(
    TIERS.map(async (tier) => {
      const setting = settingOf(tier);
      const id = server.openRouter ? config[setting] : (await catalogue.modelFor(tier)).id;
      const names = [id, server.openRouter ? id.replace(/:(?!free$)\w+$/, '') : `${id}:latest`];
      return { setting, id, listed: list.find((model) => takesAnyName || names.includes(model.id)) };
    }),
  );
}

function judgeIds(server: Server, choices: Choice[], list: ListedModel[]): Verdict {
  const idsOf = (some: Choice[]) => [...new Set(some.map(({ id }) => id))].join(', ');
  const gone = choices.filter(({ listed }) => !listed);
  if (gone.length === 0) return passed(`Served: ${idsOf(choices)}.`);
  const settings = gone.map(({ setting }) => setting).join(', ');
  if (server.openRouter) {
    return failed(
      `OpenRouter does not serve ${idsOf(gone)}. Set ${settings} to an id from https://openrouter.ai/models`,
    );
  }
  if (list.length === 0) return failed('The server has no models. With Ollama, run `ollama pull qwen3`.');
  const offered = list.slice(0, 8).map(({ id }) => id);
  return failed(`The server does not have ${idsOf(gone)}. Set ${settings} to one of ${offered.join(', ')}.`);
}

function judgeContext({ LLM_CONTEXT_TOKENS: stated }: Config, models: ListedModel[]): Verdict {
  const known = models.filter(({ contextTokens, provisional }) => contextTokens && !provisional);
  const [smallest] = known.toSorted((a, b) => (a.contextTokens ?? 0) - (b.contextTokens ?? 0));
  const served = smallest?.contextTokens;
  const fix = MORE_CONTEXT[models.some((model) => 'provisional' in model) ? 'ollama' : 'other'];
  if (served && served < SMALL_CONTEXT_TOKENS)
    return failed(`${smallest.id} has a context of only ${count(served)}, too small for a paper. ${fix}`);
  if (served && stated && stated > served)
    return failed(`LLM_CONTEXT_TOKENS is more than the ${count(served)} that ${smallest.id} has. Remove it.`);
  if (stated && stated < SMALL_CONTEXT_TOKENS)
    return failed(
      `LLM_CONTEXT_TOKENS limits the context to ${count(stated)}, too small for a paper. Raise it.`,
    );
  const unloaded = models.find(({ provisional }) => provisional);
  if (unloaded) {
    return warned(
      `Ollama tells the context of ${unloaded.id} only while it is loaded, and by default it may be just ` +
        `4,096 tokens. ${fix}`,
    );
  }
  const tokens = stated ?? served;
  return tokens
    ? passed(`${count(tokens)}.`)
    : warned('The server does not tell the size of its context. Put it in LLM_CONTEXT_TOKENS.');
}

async function examineModels(
  server: Server,
  config: Config,
  signal: AbortSignal,
): Promise<Verdict | Check[]> {
  let list: ListedModel[];
  try {
    list = await fetchModelList(server, signal);
  } catch (error) {
    if (hasStatus(error, 401, 403))
      return failed(`The key was rejected by ${server.label}. Correct ${server.keySetting}.`);
    if (server.openRouter || !hasStatus(error, 404, 405)) throw error;
    return server.sdk.baseURL.endsWith('/v1')
      ? warned('The server answers, but has no list of models to check the tiers against.')
      : failed('The server has no models at that address. LLM_BASE_URL usually ends in /v1.');
  }
  const choices = await choose(server, config, list);
  const models = choices.flatMap(({ listed }) => listed ?? []);
  const checks = [{ name: 'models', ...judgeIds(server, choices, list) }];
  if (!server.openRouter && models.length > 0)
    checks.push({ name: 'model context', ...judgeContext(config, models) });
  return checks;
}

export const examine: Examine = async (config, signal) => {
  const { openRouter, close } = connect(config);
  close();
  // OpenRouter's list is public, so a bad key need not hide a model that is gone.
  const listing = openRouter ? { ...config, OPENROUTER_API_KEY: undefined, LLM_API_KEY: undefined } : config;
  const found = await Promise.all([
    openRouter ? examineAccount(config, signal) : [],
    attempt(
      'models',
      signal,
      () => withServer(listing, (server) => examineModels(server, config, signal)),
      (error) => unreachable(config, error),
    ),
  ]);
  return found.flat();
};
