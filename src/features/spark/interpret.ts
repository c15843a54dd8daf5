import type { Context } from '../../core/context.ts';
import type { PlainMessage } from '../../core/feature.ts';
import type { Intent } from '../../core/operation.ts';
import { conversationOf, nearbyTaskId } from '../conversations/index.ts';
import { sourcesOf } from '../sources/index.ts';
import { type Task, taskOf, transcriptOf } from '../tasks/index.ts';
import { typedCue } from './cues.ts';
import { lacksText } from './read-source.ts';
import { findSaveRequest } from './save-phrases.ts';
import { LONG_PASTE } from './source-choice.ts';
import { separateLinks } from './start.ts';

const GREETING =
  /^\W*(((hi|hello|hey|hallo|hola|bonjour|salut|ciao|yo|good (morning|afternoon|evening)|你好|こんにちは)( there| codde)?|help|start|test|thanks|thank you|ok(ay)?|what (can|do) you do|who are you|how does (this|it) work)[\s,.!?。！]*)+$/iu;

async function outsideTask(ctx: Context, { text, uploads, pictures }: PlainMessage): Promise<Intent[]> {
  if (uploads.length + pictures.length === 0) {
    if (findSaveRequest(text)?.rest === '') return [{ operation: 'save_session' }];
    if (GREETING.test(text) || !/[\p{L}\p{N}]/u.test(text)) return [{ operation: 'help' }];
  }
  const here = await conversationOf(ctx);
  const hasSource = uploads.length + separateLinks(text).links.length > 0;
  if (!hasSource && !here.shared && (await nearbyTaskId(ctx.db, here))) {
    return [{ operation: 'offer_continuation', input: { text, pictures } }];
  }
  if (typedCue(text) && !hasSource) return [{ operation: 'help' }];
  return [{ operation: 'start_spark', input: { url: text, uploads, pictures } }];
}

/** A concept is saved, and nothing has been said since. */
async function isAtRest(ctx: Context, task: Task): Promise<boolean> {
  if (task.stage !== 'ready' || (await conversationOf(ctx)).kind !== 'direct') return false;
  return (await transcriptOf(ctx)).at(-1)?.role === 'event';
}

async function withSources(
  ctx: Context,
  task: Task,
  { text, uploads, pictures }: PlainMessage,
): Promise<Intent[]> {
  const { links, words } = separateLinks(text);
  const sources = await sourcesOf(ctx);
  const newLinks = links.filter(
    (link) => !words || !sources.some(({ identity }) => identity === link.identity),
  );
  const input = { url: newLinks.map(({ url }) => url).join(' '), uploads };
  const said = words || pictures.length > 0 ? [{ operation: 'send_message', input: { text, pictures } }] : [];
  if (newLinks.length + uploads.length === 0) return said;

  const isPaste = uploads.some(({ name }) => name === LONG_PASTE);
  const wasInvited = newLinks.length === 0 && !isPaste && sources.every(lacksText);
  if (wasInvited) return [{ operation: 'add_source', input }, ...said];
  const isDone = !sources.every(lacksText) && (await isAtRest(ctx, task));
  if (said.length === 0 && !isPaste && isDone) return [{ operation: 'start_spark', input }];
  return [{ operation: 'offer_source', input }, ...said];
}

/** Reads a plain message in a Spark, or where no task is open. */
export async function interpret(ctx: Context, message: PlainMessage): Promise<Intent[] | null> {
  if (!ctx.taskId) return outsideTask(ctx, message);
  const task = await taskOf(ctx);
  if (task.kind !== 'spark') return null;

  const { text, uploads, pictures } = message;
  const save = uploads.length + pictures.length === 0 && findSaveRequest(text);
  if (save) {
    const said = save.rest ? [{ operation: 'send_message', input: { text: save.rest, reply: false } }] : [];
    return [...said, { operation: 'save_session', input: { writeUp: save.writeUp } }];
  }
  if (uploads.length > 0 || separateLinks(text).links.length > 0) return withSources(ctx, task, message);
  return [{ operation: 'send_message', input: { text, pictures, cue: typedCue(text) } }];
}
