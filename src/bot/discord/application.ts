import {
  ApplicationCommandOptionType,
  ApplicationCommandType,
  ApplicationIntegrationType,
  InteractionContextType,
  PermissionFlagsBits as Permission,
  type REST,
  Routes,
} from 'discord.js';
import { shorten } from '../../core/text.ts';
import type { CommandSpec } from '../platform.ts';
import { insist } from './api.ts';
import { LIMITS } from './limits.ts';
import { applicationSchema, userSchema } from './payloads.ts';

export const PERMISSIONS =
  Permission.ViewChannel |
  Permission.SendMessages |
  Permission.SendMessagesInThreads |
  Permission.CreatePrivateThreads |
  Permission.CreatePublicThreads |
  Permission.EmbedLinks |
  Permission.AttachFiles |
  Permission.ReadMessageHistory;

const OPTION_TYPES = {
  text: ApplicationCommandOptionType.String,
  file: ApplicationCommandOptionType.Attachment,
};

export const inviteUrlOf = (applicationId: string) =>
  `https://discord.com/oauth2/authorize?client_id=${applicationId}&scope=bot+applications.commands&permissions=${PERMISSIONS}`;

export async function readApplication(rest: REST) {
  const { id, owner, team } = applicationSchema.parse(
    await insist(() => rest.get(Routes.currentApplication())),
  );
  const bot = userSchema.parse(await insist(() => rest.get(Routes.user())));
  return {
    id,
    bot,
    // A team application's `owner` is a made-up user that stands for the team.
    ownerId: team?.owner_user_id ?? owner?.id,
    inviteUrl: inviteUrlOf(id),
  };
}

/** Replaces the application's global commands. Only global ones work in DMs. */
export async function registerCommands(rest: REST, applicationId: string, commands: CommandSpec[]) {
  const body = commands.map((command) => ({
    type: ApplicationCommandType.ChatInput,
    name: command.name,
    description: shorten(command.description, LIMITS.commandDescription),
    contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
    integration_types: [ApplicationIntegrationType.GuildInstall],
    options: command.options.map(({ name, description, type }) => ({
      type: OPTION_TYPES[type],
      name,
      description: shorten(description, LIMITS.commandDescription),
      required: false,
    })),
  }));
  await insist(() => rest.put(Routes.applicationCommands(applicationId), { body }));
}
