import { z } from 'zod';

export const tsSchema = z.string().regex(/^\d+\.\d+$/);
const identified = z.object({ id: z.string() });

const fileSchema = z.object({
  name: z.string().catch('file'),
  size: z.number().catch(0),
  subtype: z.string().nullish(),
  url_private: z.string().nullish(),
  url_private_download: z.string().nullish(),
});
export type SlackFile = z.output<typeof fileSchema>;

export const messageSchema = z.object({
  ts: tsSchema,
  thread_ts: tsSchema.optional(),
  reply_count: z.number().default(0),
  subtype: z.string().optional(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  text: z.string().catch(''),
  blocks: z.unknown().optional(),
  files: z.array(fileSchema).catch([]),
  attachments: z.array(z.object({ is_share: z.boolean().optional(), text: z.string().optional() })).catch([]),
  edited: z.object({}).optional(),
  metadata: z.object({ event_type: z.string() }).optional().catch(undefined),
});
export type Message = z.output<typeof messageSchema>;
export type PersonsMessage = Message & { user: string };

const WRITTEN = [undefined, 'file_share', 'thread_broadcast', 'me_message'];

export function isFromPerson(message: Message): message is PersonsMessage {
  const { user, bot_id, subtype } = message;
  return Boolean(user) && user !== 'USLACKBOT' && !bot_id && WRITTEN.includes(subtype);
}

export const messageEventSchema = messageSchema.extend({
  type: z.enum(['message', 'app_mention']),
  channel: z.string(),
  /** In `message_changed`. */
  message: messageSchema.optional(),
  previous_message: messageSchema.optional().catch(undefined),
  deleted_ts: tsSchema.optional(),
});
export type MessageEvent = z.output<typeof messageEventSchema>;

export const reactionSchema = z.object({
  type: z.literal('reaction_added'),
  user: z.string(),
  reaction: z.string(),
  item: z.object({ channel: z.string().optional(), ts: tsSchema.optional() }),
  event_ts: z.string(),
});
export type Reaction = z.output<typeof reactionSchema>;

const homeOpenedSchema = z.object({
  type: z.literal('app_home_opened'),
  user: z.string(),
  tab: z.string().optional(),
});

export const eventSchema = z.discriminatedUnion('type', [
  messageEventSchema,
  reactionSchema,
  homeOpenedSchema,
]);

export const commandSchema = z.object({
  command: z.string(),
  text: z.string().default(''),
  channel_id: z.string(),
  user_id: z.string(),
  trigger_id: z.string(),
  response_url: z.string(),
});
export type Command = z.output<typeof commandSchema>;

export const clickSchema = z.object({
  user: identified,
  trigger_id: z.string(),
  response_url: z.string().optional(),
  /** Without a channel, the click was on the Home tab. */
  container: z.object({
    channel_id: z.string().optional(),
    message_ts: z.string().optional(),
    thread_ts: z.string().optional(),
  }),
  message: z.object({ thread_ts: z.string().optional() }).optional(),
  actions: z.tuple([z.object({ action_id: z.string(), action_ts: z.string() })]),
});
export type Click = z.output<typeof clickSchema>;

export const submissionSchema = z.object({
  user: identified,
  view: identified.extend({
    private_metadata: z.string(),
    state: z.object({
      values: z.record(z.string(), z.record(z.string(), z.object({ value: z.string().nullish() }))),
    }),
  }),
});
export type Submission = z.output<typeof submissionSchema>;

export const postedSchema = z.object({ ts: tsSchema });
export const openedSchema = z.object({ channel: identified });
