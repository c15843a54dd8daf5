import { UserError } from '../core/errors.ts';
import { parseInput } from '../core/operation.ts';
import { addDelivery, failureCard } from '../features/conversations/index.ts';
import { closeRequest, countAttempt, type Request } from '../features/tasks/index.ts';
import { type Desk, MAX_ATTEMPTS, writerFor } from './desk.ts';
import { preparationFor } from './runtime.ts';

/** Runs an operation that has waited its turn. Its effect, its card and the end of the request commit together. */
export async function runRequest(desk: Desk, request: Request): Promise<void> {
  const { runtime, hold } = desk;
  const ctx = { ...desk.ctx, actor: request.actor, askedAt: request.position };
  const write = writerFor(desk, ctx);
  try {
    if (request.attempts >= MAX_ATTEMPTS) throw new Error(`${request.operation} was broken off too often`);
    await write((tx) => countAttempt(tx, request));
    const operation = runtime.catalog.operation(request.operation);
    const input = parseInput(operation, request.input);
    const prepared = await operation.prepare?.(preparationFor(runtime, ctx, hold.signal), input);
    hold.signal.throwIfAborted();
    await write(async (tx) => {
      await closeRequest(tx, request);
      const { card } = await operation.run(tx, input, prepared);
      if (card) await addDelivery(tx, card);
    });
  } catch (error) {
    hold.signal.throwIfAborted();
    const isExpected = error instanceof UserError;
    if (!isExpected && request.attempts + 1 < MAX_ATTEMPTS) throw error;
    const retry = { label: 'Try again', operation: request.operation, input: request.input, once: 'retry' };
    await write(async (tx) => {
      await closeRequest(tx, request);
      await addDelivery(tx, { ...failureCard(error, ctx.log), buttons: isExpected ? [] : [retry] });
    });
  }
}
