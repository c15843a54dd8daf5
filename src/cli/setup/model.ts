import type { Changes } from '../../core/check.ts';
import type { Config } from '../../core/config.ts';
import { UserError } from '../../core/errors.ts';
import { findOllama } from '../../services/models/ollama.ts';
import { examineKey } from '../../services/models/openrouter-account.ts';
import { beginSignIn } from '../../services/models/openrouter-sign-in.ts';
import { withDeadline } from '../doctor/examine.ts';
import type { FullGuide } from './guide.ts';

/** A code works only once, so giving up early on its exchange would lose the key. */
const EXCHANGE_TIMEOUT_MS = 20_000;

/** What described the former server would be wrong for the next, and LLM_BASE_URL would win over OpenRouter. */
function withoutLocalServer({ LLM_BASE_URL }: Config): Changes {
  if (!LLM_BASE_URL) return {};
  const tiers = { TIER1_MODEL: null, TIER2_MODEL: null, TIER3_MODEL: null };
  return { ...tiers, LLM_BASE_URL: null, LLM_API_KEY: null, LLM_CONTEXT_TOKENS: null };
}

async function signIn(guide: FullGuide): Promise<boolean> {
  const { prompts } = guide;
  // A browser on another machine cannot call back here, so OpenRouter shows a code instead.
  const callsBack = prompts.isInteractive && !guide.isRemote;
  const changes = withoutLocalServer(guide.config());
  const session = await beginSignIn(guide.config(changes), { callsBack });
  try {
    guide.say(`Open this in a browser, and allow codde a key:\n\n${session.url}\n`);
    if (callsBack)
      guide.say('Set-up then goes on by itself. If the last page does not load, paste its address.');
    const prompt = `${callsBack ? 'Address' : 'The code that it shows'} (hidden; Enter skips):`;
    for (;;) {
      const answer = await prompts.ask(prompt, { hidden: true, instead: session.nextCallback() });
      if (!answer) return false;
      const limits = { ...guide.limits, timeoutMs: EXCHANGE_TIMEOUT_MS };
      const key = await withDeadline(limits, (signal) => session.exchange(answer, signal)).catch((error) => {
        prompts.stopping.throwIfAborted();
        if (!(error instanceof UserError)) throw error;
        guide.say(`✗ ${error.message}`);
      });
      if (!key) continue;
      guide.save({ ...changes, OPENROUTER_API_KEY: key });
      return true;
    }
  } finally {
    session.close();
  }
}

function pasteKey(guide: FullGuide): Promise<boolean> {
  guide.say('Make a key at https://openrouter.ai/settings/keys');
  return guide.obtain('OPENROUTER_API_KEY', 'OpenRouter key', examineKey, withoutLocalServer(guide.config()));
}

const lookForOllama = (guide: FullGuide) =>
  withDeadline(guide.limits, (signal) => findOllama(guide.config(), signal));

async function useOllama(guide: FullGuide): Promise<boolean> {
  const ollama = await lookForOllama(guide);
  if ('problem' in ollama) {
    guide.say(`✗ ${ollama.problem}`);
    return false;
  }
  guide.say('Which model?');
  const id = (await guide.prompts.choose(ollama.models.map((label) => ({ label }))))?.label;
  if (!id) return false;
  const former = guide.config().LLM_BASE_URL === ollama.url ? {} : withoutLocalServer(guide.config());
  guide.save({ ...former, LLM_BASE_URL: ollama.url, TIER1_MODEL: id, TIER2_MODEL: id, TIER3_MODEL: id });
  return true;
}

export async function setUp(guide: FullGuide): Promise<boolean> {
  for (;;) {
    const ollama = await lookForOllama(guide);
    const state = 'problem' in ollama ? 'none is ready' : `found at ${new URL(ollama.url).host}`;
    const way = await guide.prompts.choose([
      { label: 'Sign in to OpenRouter', take: signIn },
      { label: 'Paste an OpenRouter key', take: pasteKey },
      { label: `Use a local Ollama (${state})`, take: useOllama },
    ]);
    if (!way) return false;
    if (await way.take(guide)) return true;
  }
}
