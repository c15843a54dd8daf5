import { MessageType } from 'discord.js';
import { z } from 'zod';

// The parts of Discord's payloads that we read.

const id = z.string().regex(/^\d+$/);

export const identifiedSchema = z.object({ id });

export const userSchema = z.object({
  id,
  username: z.string(),
  global_name: z.string().nullish(),
  bot: z.boolean().optional(),
});

export const memberSchema = z.object({ roles: z.array(id), user: userSchema.optional() });

export const channelSchema = z.object({
  id,
  type: z.number(),
  guild_id: id.nullish(),
  parent_id: id.nullish(),
});

export const applicationSchema = z.object({
  id,
  owner: identifiedSchema.nullish(),
  team: z.object({ owner_user_id: id }).nullish(),
});

const fileSchema = z.object({ id, filename: z.string(), size: z.number(), url: z.string() });

const contents = { content: z.string().default(''), attachments: z.array(fileSchema).default([]) };

export const messageSchema = z.object({
  ...contents,
  id,
  type: z.number(),
  channel_id: id,
  flags: z.number().default(0),
  edited_timestamp: z.string().nullish(),
  /** Like `member`, missing from messages that are read from the history. */
  guild_id: id.optional(),
  member: memberSchema.optional(),
  author: userSchema,
  webhook_id: id.optional(),
  interaction_metadata: z.unknown().optional(),
  mentions: z.array(identifiedSchema).default([]),
  message_reference: z.object({ message_id: id.optional() }).optional(),
  /** What a forwarded message holds. */
  message_snapshots: z.array(z.object({ message: z.object(contents) })).default([]),
});

export const reactionSchema = z.object({
  user_id: id,
  channel_id: id,
  message_id: id,
  guild_id: id.optional(),
  member: memberSchema.optional(),
  emoji: z.object({ id: id.nullish(), name: z.string().nullish() }),
});

const answerSchema = z.object({ custom_id: z.string(), value: z.string().nullish() });

export const interactionSchema = z.object({
  id,
  type: z.number(),
  token: z.string(),
  application_id: id,
  guild_id: id.optional(),
  channel: channelSchema,
  member: memberSchema.optional(),
  user: userSchema.optional(),
  data: z.object({
    name: z.string().default(''),
    options: z.array(z.object({ name: z.string(), type: z.number(), value: z.coerce.string() })).default([]),
    resolved: z.object({ attachments: z.record(id, fileSchema).optional() }).optional(),
    custom_id: z.string().default(''),
    components: z.array(z.object({ component: answerSchema })).default([]),
  }),
});

export type User = z.output<typeof userSchema>;
export type Channel = z.output<typeof channelSchema>;
export type DiscordFile = z.output<typeof fileSchema>;
export type Message = z.output<typeof messageSchema>;
export type Reaction = z.output<typeof reactionSchema>;
export type Interaction = z.output<typeof interactionSchema>;

/** Not a system notice, a webhook's message or an answer to an interaction. */
export function isOrdinary(message: Message): boolean {
  const written = message.type === MessageType.Default || message.type === MessageType.Reply;
  return written && !message.webhook_id && !message.interaction_metadata;
}

export function isFromPerson(message: Message): boolean {
  return isOrdinary(message) && !message.author.bot;
}

export function filesOf(message: Message): DiscordFile[] {
  return [...message.attachments, ...message.message_snapshots.flatMap((copy) => copy.message.attachments)];
}
