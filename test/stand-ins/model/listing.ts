export type Flavour = 'openrouter' | 'compatible' | 'llama.cpp' | 'ollama';

/** Dollars a token, for every model on the OpenRouter stand-in. */
export const PRICE = { input: 2 / 1e6, output: 10 / 1e6 };

export function modelsOf(flavour: Flavour) {
  if (flavour !== 'openrouter') return [flavour === 'ollama' ? 'local-model:latest' : 'local-model'];
  return ['deepseek/deepseek-v4-flash', 'anthropic/claude-sonnet-4.6', 'google/gemini-3.1-pro-preview'];
}

/** How each kind of server refuses an image for a model that cannot see. */
export const IMAGE_REFUSALS: Record<Flavour, [status: number, message: string]> = {
  openrouter: [404, 'No endpoints found that support image input'],
  compatible: [400, 'local-model is not a multimodal model'],
  'llama.cpp': [
    500,
    'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj',
  ],
  ollama: [500, 'this model is missing data required for image input'],
};

/** What each kind of server says about its models, by path. */
export function describeServer(
  flavour: Flavour,
  models: string[],
  context: number,
  {
    lastUsed,
    plainTemplate = false,
    sees = true,
  }: { lastUsed?: string; plainTemplate?: boolean; sees?: boolean },
): Record<string, object> {
  const list = (facts: object) => ({ object: 'list', data: models.map((id) => ({ id, ...facts })) });
  switch (flavour) {
    case 'openrouter':
      return {
        '/api/v1/models': list({
          context_length: context,
          architecture: { input_modalities: sees ? ['text', 'image'] : ['text'] },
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
          modalities: { vision: sees, audio: false },
          chat_template: plainTemplate ? '{{ messages }}' : '{{ tools }}{{ messages }}<think>',
          chat_template_caps: { supports_tools: !plainTemplate },
        },
      };
    case 'ollama':
      return {
        '/v1/models': list({ owned_by: 'library' }),
        '/api/show': { capabilities: ['completion', 'tools', ...(sees ? ['vision'] : [])] },
        '/api/ps': {
          models: models
            .filter((id) => [lastUsed, `${lastUsed}:latest`].includes(id))
            .map((name) => ({ name, context_length: context })),
        },
      };
  }
}
