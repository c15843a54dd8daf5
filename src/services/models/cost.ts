import { estimateTokens, type Usage } from '../../core/model.ts';
import type { Received } from './attempt.ts';
import type { Model } from './catalogue.ts';
import type { Price } from './model-list.ts';
import type { RequestBody } from './request-body.ts';

const FREE: Price = { input: 0, output: 0 };
/** Above the default models' prices, for when the list is out of reach or names none. */
const CAUTIOUS: Price = { input: 5 / 1e6, output: 25 / 1e6 };

export const NO_USAGE: Usage = {
  inputTokens: 0,
  cachedTokens: 0,
  outputTokens: 0,
  reasoningTokens: 0,
  costUsd: 0,
  estimated: false,
};

export function priceOf(model: Model, inputTokens: number, serverCharges: boolean): Price {
  if (!serverCharges || model.id.endsWith(':free')) return FREE;
  return model.prices.findLast(({ from }) => inputTokens >= from) ?? CAUTIOUS;
}

export function costOf(price: Price, inputTokens: number, outputTokens: number): number {
  return inputTokens * price.input + outputTokens * price.output;
}

export function usageOf(received: Received, body: RequestBody, price: Price): Usage {
  const { usage } = received;
  if (usage) {
    // With the user's own provider key, OpenRouter's cost is only its fee.
    const upstream = (usage.is_byok && usage.cost_details?.upstream_inference_cost) || 0;
    return {
      inputTokens: usage.prompt_tokens,
      cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? 0,
      outputTokens: usage.completion_tokens,
      reasoningTokens: usage.completion_tokens_details?.reasoning_tokens ?? 0,
      costUsd: (usage.cost ?? costOf(price, usage.prompt_tokens, usage.completion_tokens)) + upstream,
      estimated: false,
    };
  }
  if (!received.billable) return NO_USAGE;

  const reasoningTokens = estimateTokens(received.reasoning);
  const calls = received.toolCalls.map((call) => call.name + call.arguments).join('');
  const outputTokens = Math.min(body.outputLimit, reasoningTokens + estimateTokens(received.content + calls));
  return {
    inputTokens: body.inputTokens,
    cachedTokens: 0,
    outputTokens,
    reasoningTokens,
    costUsd: costOf(price, body.inputTokens, outputTokens),
    estimated: true,
  };
}
