export type Flavour = 'openrouter' | 'compatible' | 'llama.cpp' | 'ollama';

/** Dollars a token, for every model on the OpenRouter stand-in. */
export const PRICE = { input: 2 / 1e6, output: 10 / 1e6 };

export function modelsOf(flavour: Flavour) {
  if (flavour !== 'openrouter') return [flavour === 'ollama' ? 'local-model:latest' : 'local-model'];
  return ['deepseek/deepseek-v4-flash', 'anthropic/claude-sonnet-4.6', 'google/gemini-3.1-pro-preview'];
}

/** What each kind of server says about its models, by path. */
export function describeServer(
  flavour: Flavour,
  models: string[],
  context: number,
  { lastUsed, plainTemplate = false }: { lastUsed?: string; plainTemplate?: boolean },
): Record<string, object> {
  const list = (facts: object) => ({ object: 'list', data: models.map((id) => ({ id, ...facts })) });
  switch (flavour) {
    case 'openrouter':
      return {
        '/api/v1/models': list({
          context_length: context,
          pricing: { prompt: PRICE.input.toFixed(6), completion: PRICE.output.toFixed(6) },
          top_provider: { context_length: context, max_completion_tokens: 64_000 },
          supported_parameters: ['max_tokens', 'reasoning', 'response_format', 'structured_outputs', 'tools'],
        }),
      };
    case 'compatible':
      return { '/v1/models': list({ owned_by: 'vllm', max_model_len: context }) };
    case 'llama.cpp':
      return {
        '/v1/models': list({ owned_by: 'llamacpp', meta: { n_ctx_train: 131_072 } }),
        '/props': {
          default_generation_settings: { n_ctx: context },
          chat_template: plainTemplate ? '{{ messages }}' : '{{ tools }}{{ messages }}<think>',
          chat_template_caps: { supports_tools: !plainTemplate },
        },
      };
    case 'ollama':
      return {
        '/v1/models': list({ owned_by: 'library' }),
        '/api/ps': {
          models: models
            .filter((id) => [lastUsed, `${lastUsed}:latest`].includes(id))
            .map((name) => ({ name, context_length: context })),
        },
      };
  }
}
