import {
  RESTJSONErrorCodes as Code,
  InteractionResponseType,
  InteractionType,
  MessageFlags,
  Routes,
} from 'discord.js';
import { messageOf } from '../../core/errors.ts';
import { drawEquations } from '../maths/picture.ts';
import type { Outgoing, Respond } from '../platform.ts';
import { hasCode, insist } from './api.ts';
import type { Context } from './context.ts';
import { layOut } from './lay-out.ts';
import { type Interaction, identifiedSchema } from './payloads.ts';
import { renderMessage } from './render.ts';
import { postMessage } from './surface.ts';

/** Half of what Discord allows, so that a try on a dead connection leaves time for another. */
const FIRST_TRY_MS = 1500;

/** Sends the one first response that an interaction takes. Never rejects; says whether it stands. */
export async function acknowledge({ rest, log }: Context, { id, token }: Interaction, body: object) {
  const deadlines = [AbortSignal.timeout(FIRST_TRY_MS)];
  try {
    await insist(() =>
      rest.post(Routes.interactionCallback(id, token), { body, auth: false, signal: deadlines.pop() }),
    );
    return true;
  } catch (error) {
    if (hasCode(error, Code.InteractionHasAlreadyBeenAcknowledged)) return true;
    log.warn({ reason: messageOf(error) }, 'Could not acknowledge a Discord interaction');
    return false;
  }
}

/**
 * Acknowledges at once and answers later. Nothing here rejects: an interaction can expire at any moment.
 * `settle` removes a command's "thinking…" if no answer has taken its place.
 */
export function defer(
  context: Context,
  interaction: Interaction,
): { respond: Respond; settle(): Promise<void> } {
  const { rest, log, lanes } = context;
  const { id, token, application_id: applicationId } = interaction;
  const isCommand = interaction.type === InteractionType.ApplicationCommand;
  const isDirect = !interaction.guild_id;
  const flags = isCommand && isDirect ? 0 : MessageFlags.Ephemeral;
  const original = Routes.webhookMessage(applicationId, token);
  const lane = `interaction:${id}`;
  let open = false;
  let thinking = false;
  let sent = 0;

  void lanes.add(lane, async () => {
    const body = isCommand
      ? { type: InteractionResponseType.DeferredChannelMessageWithSource, data: { flags } }
      : { type: InteractionResponseType.DeferredMessageUpdate };
    open = await acknowledge(context, interaction, body);
    thinking = open && isCommand;
  });

  async function sendByToken(part: Outgoing): Promise<string | undefined> {
    const request = renderMessage(part, thinking ? 0 : flags, await drawEquations(part.equations));
    const answer = thinking
      ? await insist(() => rest.patch(original, { ...request, auth: false }))
      : await rest.post(Routes.webhook(applicationId, token), { ...request, auth: false });
    thinking = false;
    return flags ? undefined : identifiedSchema.parse(answer).id;
  }

  async function send(part: Outgoing): Promise<string | undefined> {
    try {
      if (open) return await sendByToken(part);
    } catch (error) {
      log.warn({ reason: messageOf(error) }, 'Could not answer a Discord interaction');
    }
    // In a server an ordinary message would show the answer to everyone.
    if (!isDirect) return undefined;
    // The remaining parts go the same way, to keep their order.
    open = false;
    const nonce = `${id}-${sent++}`;
    return insist(() => postMessage(rest, interaction.channel.id, part, nonce));
  }

  return {
    async respond(message) {
      const ids: (string | undefined)[] = [];
      await lanes.add(lane, async () => {
        for (const part of layOut(message)) ids.push(await send(part));
      });
      return { messageId: ids[0] };
    },
    settle: () =>
      lanes.add(lane, async () => {
        if (!thinking) return;
        thinking = false;
        await insist(() => rest.delete(original, { auth: false }));
      }),
  };
}
