import { HUMAN } from '../../core/context.ts';
import { storable } from '../../core/text.ts';
import { amendMessage, findTask, MAX_MESSAGE_LENGTH, messagesFrom } from '../../features/tasks/index.ts';
import type { Amendment } from '../platform.ts';
import { typedCommand } from './commands.ts';
import type { Door } from './door.ts';

export const originOf = ({ surface }: Door, messageId: string) => `${surface.platform}:${messageId}`;

/** Makes the transcript match an edited or deleted message. No turn is run again, and no concept changes. */
export async function amend(door: Door, { messageId, text }: Amendment): Promise<void> {
  const { env, catalog, outbox } = door.runtime;
  for (const message of await messagesFrom(env.db, originOf(door, messageId))) {
    const task = await findTask(env.db, message.taskId);
    if (!task) continue;
    const ctx = {
      ...env,
      userId: task.userId,
      actor: HUMAN,
      conversationId: task.conversationId,
      taskId: task.id,
    };

    /** As when it first came, a command's name and a request to save are no part of what was said. */
    async function saidIn(edited: string): Promise<string> {
      const called = typedCommand(catalog, edited)?.options;
      const words = typeof called === 'string' ? called : edited;
      const intents = await catalog.interpret(ctx, { text: words, uploads: [], pictures: [] });
      const said = intents.find(({ operation }) => operation === 'send_message')?.input?.text;
      return (typeof said === 'string' ? said : words).slice(0, MAX_MESSAGE_LENGTH);
    }

    const said = text === null ? null : storable(await saidIn(storable(text).trim()));
    if (said !== message.text) await outbox.transact(ctx, (tx) => amendMessage(tx, message, said));
  }
}
