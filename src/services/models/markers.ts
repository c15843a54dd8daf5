/** Something in a model's text that begins hidden markup. */
export type Marker = { open: string } & (
  | { kind: 'reasoning'; close: string }
  /** Without `close`, the call runs to the end of the reply. */
  | { kind: 'tool'; close?: string }
  /** A call written as bare JSON, which ends where its braces close. */
  | { kind: 'json-call' }
  /** All before it was reasoning, whose opening tag was part of the prompt. */
  | { kind: 'end-of-reasoning' }
  /** `close` is the Markdown that the model wrapped the directive in, if any. */
  | { kind: 'title' | 'advance'; close: string }
  | { kind: 'noise' }
);

const tag = (name: string) => [`<${name}>`, `</${name}>`] as const;

const REASONING = [tag('think'), tag('thinking'), tag('seed:think'), ['[THINK]', '[/THINK]']] as const;

const TOOL_CALLS: (readonly [open: string, close?: string])[] = [
  // Hermes, Qwen, GLM and their kin
  ...['tool_call', 'tool_calls', 'tool_use', 'tool_code', 'function_call', 'seed:tool_call'].map(tag),
  // Claude, MiniMax
  ...['function_calls', 'minimax:tool_call'].map(tag),
  ['<invoke name=', '</invoke>'],
  // DeepSeek
  ...['｜DSML｜function_calls', '｜DSML｜tool_calls'].map(tag),
  ['<｜DSML｜invoke', '</｜DSML｜invoke>'],
  ['<｜tool▁calls▁begin｜>', '<｜tool▁calls▁end｜>'],
  ['<｜tool▁call▁begin｜>', '<｜tool▁call▁end｜>'],
  // Llama
  ['<function=', '</function>'],
  ['<|python_tag|>'],
  // Mistral
  ['[TOOL_CALLS]'],
  // Kimi
  ['<|tool_calls_section_begin|>', '<|tool_calls_section_end|>'],
  ['<|tool_call_begin|>', '<|tool_call_end|>'],
  // Gemini, Gemma
  ['```tool_code', '```'],
  ['```tool_call', '```'],
  ['<|tool_call>', '<tool_call|>'],
  // gpt-oss
  ['<|channel|>commentary', '<|call|>'],
  // Granite, Phi, LFM
  ['<|tool_call|>', '<|/tool_call|>'],
  ['<|tool_call_start|>', '<|tool_call_end|>'],
];

const NOISE = [
  ...['<|im_end|>', '<|eot_id|>', '<|eom_id|>', '<|return|>', '<|start|>assistant'],
  ...['<|channel|>final<|message|>', '</tool_call>', '</function_calls>'],
];

export const DIRECTIVES = ['', '**', '`'].flatMap((close): Marker[] => [
  { kind: 'title', open: `${close}[TITLE:`, close },
  { kind: 'advance', open: `${close}[ADVANCE_STAGE]`, close },
]);

const FIXED: Marker[] = [
  ...REASONING.flatMap(([open, close]): Marker[] => [
    { kind: 'reasoning', open, close },
    { kind: 'end-of-reasoning', open: close },
  ]),
  { kind: 'reasoning', open: '<|channel|>analysis<|message|>', close: '<|end|>' },
  ...TOOL_CALLS.map(([open, close]): Marker => ({ kind: 'tool', open, ...(close && { close }) })),
  ...DIRECTIVES,
  ...NOISE.map((open): Marker => ({ kind: 'noise', open })),
];

/** No opening is the start of another, so a match never has to wait for a longer one. */
export function markersFor(toolNames: string[]): Marker[] {
  const layouts = ['{"name":', '{"name": ', '{\n  "name": ', '{\n    "name": '];
  const bare = toolNames.flatMap((name) => layouts.map((start) => start + JSON.stringify(name)));
  return [...FIXED, ...bare.map((open): Marker => ({ kind: 'json-call', open }))];
}
