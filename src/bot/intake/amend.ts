import { eq } from 'drizzle-orm';
import { type Context, HUMAN } from '../../core/context.ts';
import type { Catalog } from '../../core/feature.ts';
import { shorten, storable } from '../../core/text.ts';
import { receipts } from '../../db/schema/deliveries.ts';
import { recarry } from '../../features/conversations/index.ts';
import { amendMessage, MAX_MESSAGE_LENGTH, messagesFrom, retitleFrom } from '../../features/tasks/index.ts';
import type { Amendment } from '../platform.ts';
import { typedCommand } from './commands.ts';
import type { Door } from './door.ts';

export const originOf = ({ surface }: Door, messageId: string) => `${surface.platform}:${messageId}`;

/** As when the message first came, a command's name is no part of its words, and what was spoken is. */
function wordsOf(catalog: Catalog, text: string, heard: string | null): string {
  const typed = storable(text).trim();
  const rest = typedCommand(catalog, typed)?.options;
  return shorten(
    [typeof rest === 'string' ? rest : typed, heard].filter(Boolean).join('\n'),
    MAX_MESSAGE_LENGTH,
  );
}

/** Without a request to save, which was never part of the transcript. */
async function saidIn(catalog: Catalog, ctx: Context, words: string): Promise<string> {
  const intents = await catalog.interpret(ctx, { text: words, uploads: [], pictures: [] });
  const said = intents.find(({ operation }) => operation === 'send_message')?.input?.text;
  return typeof said === 'string' ? said : words;
}

/** Makes the transcript match an edited or deleted message. No turn is run again, and no concept changes. */
export async function amend(door: Door, { messageId, text }: Amendment): Promise<void> {
  const { env, catalog, outbox } = door.runtime;
  const [receipt] = await env.db.select().from(receipts).where(eq(receipts.messageId, messageId));
  if (!receipt) return;
  const { key, userId, conversationId, heard } = receipt;
  const origin = originOf(door, messageId);
  const words = text === null ? null : wordsOf(catalog, text, heard);

  await outbox.transact({ ...env, userId, actor: HUMAN, conversationId, taskId: null }, async (tx) => {
    for (const message of await messagesFrom(tx.db, origin)) {
      const inItsTask = { ...tx, taskId: message.taskId };
      const said = words && (await saidIn(catalog, inItsTask, words));
      if (said !== message.text) await amendMessage(inItsTask, message, said);
    }
    await recarry(tx, origin, words);
    if (words) await retitleFrom(tx, origin, shorten(words, 100));
    else await tx.db.update(receipts).set({ heard: null }).where(eq(receipts.key, key));
  });
}
