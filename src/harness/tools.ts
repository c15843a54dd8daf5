import type { Transaction } from '../core/context.ts';
import { UserError } from '../core/errors.ts';
import type { ModelMessage, ToolCall } from '../core/model.ts';
import { type Outcome, parseInput } from '../core/operation.ts';
import { addDelivery } from '../features/conversations/index.ts';
import { updateTurn } from '../features/tasks/index.ts';
import type { TurnSetting } from './setting.ts';

function argumentsOf(call: ToolCall): unknown {
  try {
    return JSON.parse(call.arguments || '{}');
  } catch {
    throw new UserError('The arguments are not valid JSON.');
  }
}

/**
 * Runs a call and gives the steps with its result, which commits together with its effect.
 * A tool that fails yields a result that the model can read. One that ends the turn adds an empty reply.
 */
export async function callTool(
  setting: TurnSetting,
  steps: ModelMessage[],
  call: ToolCall,
): Promise<ModelMessage[]> {
  const { ctx, tools, turn, write, emit } = setting;

  async function record(tx: Transaction, { result, card, endsTurn }: Outcome) {
    if (card) await addDelivery(tx, card);
    const added: ModelMessage[] = [
      { role: 'tool', toolCallId: call.id, text: JSON.stringify(result ?? null) },
    ];
    if (endsTurn) added.push({ role: 'assistant', text: '' });
    await updateTurn(tx, turn.id, { steps: [...steps, ...added] });
    return [...steps, ...added];
  }

  try {
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool)
      throw new UserError(`There is no such tool. You have: ${tools.map(({ name }) => name).join(', ')}.`);
    if (tool.status) emit({ type: 'status', text: tool.status });
    const input = parseInput(tool, argumentsOf(call));
    const prepared = await tool.prepare?.(ctx, input);
    ctx.signal.throwIfAborted();
    return await write(async (tx) => record(tx, await tool.run(tx, input, prepared)));
  } catch (error) {
    ctx.signal.throwIfAborted();
    if (!(error instanceof UserError)) ctx.log.error({ err: error, tool: call.name }, 'A tool failed');
    const result = {
      error: error instanceof UserError ? error.message : 'The tool failed. Go on without it.',
    };
    return write((tx) => record(tx, { result }));
  }
}
