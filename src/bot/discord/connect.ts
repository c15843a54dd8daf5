import { setTimeout as sleep } from 'node:timers/promises';
import { DiscordAPIError, Routes } from 'discord.js';
import { ZodError } from 'zod';
import type { Config } from '../../core/config.ts';
import { messageOf, UnreachableError, UserError } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { oneLine } from '../../core/text.ts';
import { createLanes } from '../lanes.ts';
import type { Connection, Intake } from '../platform.ts';
import { createRest, isRefusal } from './api.ts';
import { readApplication, registerCommands } from './application.ts';
import type { Context } from './context.ts';
import { createPacketHandler } from './events.ts';
import { BAD_TOKEN, createGateway } from './gateway.ts';
import { channelSchema } from './payloads.ts';

const DRAIN_TIMEOUT_MS = 3000;

/** Resolves once the gateway is ready and the commands are registered. Missed messages follow in the background. */
export async function connectDiscord(options: {
  config: Config;
  log: Log;
  intake: Intake;
}): Promise<Connection> {
  const { config, log, intake } = options;
  const rest = createRest(config);
  const gateway = createGateway(config, log);
  const lanes = createLanes(log, 'Discord', isRefusal);

  async function close(): Promise<void> {
    await gateway.close();
    await Promise.race([lanes.close(), sleep(DRAIN_TIMEOUT_MS, undefined, { ref: false })]);
  }

  try {
    const { id, bot, ownerId, inviteUrl } = await readApplication(rest);
    if (ownerId) await intake.setDefaultOwner(ownerId);
    await registerCommands(rest, id, intake.commands);
    const context: Context = {
      rest,
      log,
      intake,
      lanes,
      botId: bot.id,
      async findChannel(channelId) {
        const cached = gateway.client()?.channels.cache.get(channelId);
        if (cached && !cached.isDMBased()) {
          return { id: channelId, type: cached.type, guild_id: cached.guildId, parent_id: cached.parentId };
        }
        return channelSchema.parse(
          await lanes.persist('look up a channel', () => rest.get(Routes.channel(channelId))),
        );
      },
      findBotRole: (guildId) =>
        gateway
          .client()
          ?.guilds.cache.get(guildId)
          ?.roles.cache.find((role) => role.tags?.botId === bot.id)?.id,
    };
    await gateway.open(createPacketHandler(context));
    return {
      greeting: `Connected to Discord as ${bot.username}. Send it a DM, or add it to a server: ${inviteUrl}`,
      close,
    };
  } catch (error) {
    await close();
    throw explain(error, config);
  }
}

function explain(error: unknown, { DISCORD_API_URL }: Config): UserError {
  if (error instanceof UserError) return error;
  if (error instanceof DiscordAPIError && error.status === 401) return new UserError(BAD_TOKEN);
  if (error instanceof DiscordAPIError && error.status === 400) {
    return new UserError(`Discord refused the slash commands: ${oneLine(error.message)}`);
  }
  const reason = error instanceof ZodError ? 'the answer is not Discord’s' : oneLine(messageOf(error));
  const { origin } = new URL(DISCORD_API_URL);
  return new UnreachableError(
    `Could not reach Discord at ${origin} (${reason}). Check the network and DISCORD_API_URL.`,
  );
}
