import { channelPayload, guildOf } from './payloads.ts';
import { checkMessage, demand } from './rules.ts';
import { FLAGS, Refusal, type World } from './world.ts';

export function requirePermission(world: World, channel, permission: string) {
  if (!world.allows(channel, permission)) throw new Refusal(403, 50013, 'Missing Permissions');
}

export function requireUnarchived(channel) {
  if (channel.archived) throw new Refusal(400, 50083, 'Thread is archived');
}

export function unarchive(world: World, channel) {
  if (channel.locked) throw new Refusal(403, 160005, 'Thread is locked');
  if (!channel.archived) return;
  channel.archived = false;
  world.dispatch('THREAD_UPDATE', channelPayload(world, channel));
}

export function publish(world: World, channel, author, fields) {
  const message = world.addMessage(channel, author, fields);
  message.history.push({ at: Date.now(), text: textOf(message) });
  if (!(message.flags & FLAGS.ephemeral)) world.dispatch('MESSAGE_CREATE', message);
  return message;
}

export function unpublish(world: World, message) {
  world.removeMessage(message);
  const { id, channel } = message;
  world.dispatch('MESSAGE_DELETE', { id, channel_id: channel.id, ...guildOf(world, channel) });
}

/** The checked contents that a body gives a new message, or one that exists: what an edit leaves out stays. */
export function contentsFrom(world: World, { body, uploads }, old = undefined) {
  const listed = body.attachments?.map((attachment) => String(attachment.id));
  const kept = (old?.files ?? []).filter((file) => !listed || listed.includes(file.id));
  demand(!listed || listed.length === kept.length + uploads.length, 'attachments do not match the uploads');
  const settable = old ? FLAGS.suppressEmbeds : FLAGS.suppressEmbeds | FLAGS.ephemeral;
  const contents = {
    content: (body.content ?? old?.content ?? '').trim(),
    embeds: body.embeds ?? old?.embeds ?? [],
    components: body.components ?? old?.components ?? [],
    files: [...kept, ...uploads.map(world.addFile)],
    flags: ((body.flags ?? old?.flags ?? 0) & settable) | ((old?.flags ?? 0) & FLAGS.ephemeral),
  };
  checkMessage(contents);
  const mentions = contents.content.match(/@everyone|@here|<@[!&]?\d+>/g) ?? [];
  const pings = body.allowed_mentions?.parse?.length === 0 ? [] : mentions;
  if (pings.length > 0) world.violations.push(`A message pinged ${pings.join(', ')}`);
  return contents;
}

export function revise(message, contents) {
  Object.assign(message, contents);
  message.history.push({ at: Date.now(), text: textOf(message) });
}

const shownEmbeds = (message) => (message.flags & FLAGS.suppressEmbeds ? [] : message.embeds);

function textOf(message): string {
  const framed = shownEmbeds(message).flatMap(({ title, description, fields = [], footer }) => [
    title,
    description,
    ...fields.flatMap((field) => [field.name, field.value]),
    footer?.text,
  ]);
  return [message.content, ...framed].filter(Boolean).join('\n');
}

/** A message as a person sees it now. */
export function viewOf(world: World, message) {
  const rows = message.components.map((row) => row.components);
  return {
    id: message.id as string,
    author: message.author.name as string,
    fromBot: message.author === world.bot,
    /** The content and every text of the embeds, a line each. */
    text: textOf(message),
    content: message.content as string,
    embeds: shownEmbeds(message),
    /** The labels. */
    buttons: rows.flat().map((button) => button.label) as string[],
    rows,
    files: message.files.map(({ name, bytes }) => ({ name, text: bytes.toString() })),
    ephemeral: Boolean(message.flags & FLAGS.ephemeral),
    /** The placeholder of a deferred command. */
    thinking: Boolean(message.flags & FLAGS.loading),
    unfurls: /https?:\/\//.test(message.content) && !(message.flags & FLAGS.suppressEmbeds),
    /** The text as first posted, and after each edit. */
    history: [...message.history] as { at: number; text: string }[],
  };
}
