import { ModelError, type ModelMessage, type ModelReply, type ToolCall } from '../core/model.ts';
import { shorten } from '../core/text.ts';
import { updateTurn } from '../features/tasks/index.ts';
import { assemblePrompt } from './prompt.ts';
import type { TurnSetting } from './setting.ts';
import { callTool } from './tools.ts';

const MAX_TOOL_ROUNDS = 3;
const MAX_CALLS_PER_ROUND = 4;
/** Beyond any reply that was asked for: the model is repeating itself. */
const RUNAWAY_LENGTH = 12_000;
/** Tokens are only estimated, so a prompt that the model finds too long is built again in less of its context. */
const CONTEXT_SHARES = [0.9, 0.55, 0.3];

export interface Reply {
  text: string;
  reasoning: string;
  directives: ModelReply['directives'];
  cutShort: boolean;
}

const joined = (...texts: string[]) => texts.filter(Boolean).join('\n\n');
const saidIn = (steps: ModelMessage[]) =>
  joined(...steps.map((step) => (step.role === 'assistant' ? step.text.trim() : '')));

/** The first call of the latest step that has no result yet. */
function openCall(steps: ModelMessage[]): ToolCall | undefined {
  const at = steps.findLastIndex(({ role }) => role === 'assistant');
  const step = steps[at];
  return step?.role === 'assistant' ? step.toolCalls?.[steps.length - 1 - at] : undefined;
}

async function streamStep(setting: TurnSetting, steps: ModelMessage[], share: number): Promise<ModelReply> {
  const { ctx, agent, tools, task, emit } = setting;
  const { messages, maxTokens } = await assemblePrompt(setting, steps, share);
  const before = saidIn(steps);
  const runaway = new AbortController();
  let text = '';
  let reasoning = '';
  try {
    const request = {
      tier: agent.tier,
      purpose: agent.name,
      messages,
      maxTokens,
      tools,
      forbidTools: steps.filter(({ role }) => role === 'assistant').length >= MAX_TOOL_ROUNDS,
      sessionId: task.id,
      underWay: steps.length > 0,
      signal: AbortSignal.any([ctx.signal, runaway.signal]),
    };
    const reply = await ctx.models.stream(request, (delta) => {
      if (delta.type === 'reasoning') {
        if (!reasoning) emit({ type: 'status', text: 'Thinking…' });
        reasoning += delta.text;
        return;
      }
      text = delta.type === 'text' ? text + delta.text : '';
      if (delta.type === 'reset') reasoning = '';
      if (text.length > RUNAWAY_LENGTH) runaway.abort();
      else emit({ type: 'text', text: joined(before, text) });
    });
    if (!runaway.signal.aborted) return reply;
  } catch (error) {
    if (!runaway.signal.aborted) throw error;
  }
  const message = { role: 'assistant', text: shorten(text, RUNAWAY_LENGTH) } as const;
  return { message, reasoning, directives: {}, truncated: true };
}

async function nextStep(
  setting: TurnSetting,
  steps: ModelMessage[],
  shares = CONTEXT_SHARES,
): Promise<ModelReply> {
  const [share = 0, ...smaller] = shares;
  try {
    return await streamStep(setting, steps, share);
  } catch (error) {
    const overflowed = error instanceof ModelError && error.code === 'context-overflow';
    if (!overflowed || smaller.length === 0) throw error;
    return nextStep(setting, steps, smaller);
  }
}

/** Lets the model use tools until it answers in words. A step is stored before its tools run, and a retry resumes there. */
export async function converse(setting: TurnSetting): Promise<Reply> {
  const { turn, write, emit } = setting;
  let { steps, reasoning } = turn;
  let directives: Reply['directives'] = {};
  for (;;) {
    for (let call = openCall(steps); call; call = openCall(steps))
      steps = await callTool(setting, steps, call);
    // A tool has taken over, and what the model said about it could only mislead.
    if (steps.at(-1)?.role === 'assistant') return { text: '', reasoning, directives, cutShort: false };

    const { message, truncated, ...step } = await nextStep(setting, steps);
    reasoning = joined(reasoning, step.reasoning);
    directives = { ...directives, ...step.directives };
    if (!message.toolCalls?.length) {
      return { text: saidIn([...steps, message]), reasoning, directives, cutShort: truncated };
    }

    setting.ctx.signal.throwIfAborted();
    emit({ type: 'acting' });
    steps = [...steps, { ...message, toolCalls: message.toolCalls.slice(0, MAX_CALLS_PER_ROUND) }];
    await write((tx) => updateTurn(tx, turn.id, { steps, reasoning }));
  }
}
