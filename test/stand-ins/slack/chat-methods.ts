import { checked, publish, revise, unpublish } from './messages.ts';
import { demand, Refusal, type World } from './world.ts';

const markdown = (text: string) => (text ? [{ type: 'markdown', text }] : []);

function contentsOf({ text, blocks, markdown_text }) {
  if (markdown_text === undefined) return { text, blocks };
  demand(!text && !blocks, 'markdown_text_conflict', 'markdown_text excludes text and blocks');
  return { blocks: markdown(markdown_text) };
}

function streamedText({ markdown_text, chunks }): string {
  demand(!(markdown_text && chunks), 'cannot_provide_both_markdown_text_and_chunks', 'send text or chunks');
  return markdown_text ?? chunks?.map((chunk) => chunk.text).join('') ?? '';
}

export function chatMethods(world: World) {
  function writable(id: string) {
    const channel = world.channelFor(id);
    if (channel.isArchived) throw new Refusal('is_archived');
    return channel;
  }

  /** Slack takes a reply to a message that is gone, and shows it at the top level. */
  function rootOf(channel, ts?: string): string | undefined {
    const root = channel.messages.find((message) => message.ts === ts && !message.onlyFor);
    demand(!root?.threadTs, 'invalid_thread_ts', 'thread_ts names a reply');
    return root?.ts;
  }

  function own({ channel, ts }, notOwn: string) {
    const message = writable(channel).messages.find((other) => other.ts === ts && !other.onlyFor);
    if (!message || message.subtype === 'tombstone') throw new Refusal('message_not_found');
    if (message.author !== world.bot) throw new Refusal(notOwn);
    return message;
  }

  function extend(args, closingBlocks = []) {
    const message = own(args, 'message_not_owned_by_app');
    const { stream } = message;
    if (stream?.state === 'stopped-by-user') throw new Refusal('stopped_by_user');
    if (stream?.state !== 'open') throw new Refusal('message_not_in_streaming_state');
    const text = stream.text + streamedText(args);
    demand(text.length <= 12_000, 'msg_too_long', 'a stream takes 12,000 characters');
    revise(world, message, checked(world, { blocks: [...markdown(text), ...closingBlocks] }));
    stream.text = text;
    return message;
  }

  const answer = ({ channel, ts }) => ({ channel: channel.id, ts });

  return {
    'chat.postMessage'(args) {
      const channel = writable(args.channel);
      const threadTs = rootOf(channel, args.thread_ts);
      const mayUnfurl = args.unfurl_links !== 'false' || args.unfurl_media !== 'false';
      const fields = { ...checked(world, contentsOf(args)), threadTs, mayUnfurl, metadata: args.metadata };
      return { ...answer(publish(world, channel, world.bot, fields)), message: { thread_ts: threadTs } };
    },

    'chat.postEphemeral'(args) {
      const channel = writable(args.channel);
      const onlyFor = world.users.get(args.user);
      demand(onlyFor, 'user_not_in_channel', 'no such user');
      const fields = {
        ...checked(world, contentsOf(args)),
        threadTs: rootOf(channel, args.thread_ts),
        onlyFor,
      };
      return { message_ts: publish(world, channel, world.bot, fields).ts };
    },

    'chat.update'(args) {
      const message = own(args, 'cant_update_message');
      if (message.stream?.state === 'open') throw new Refusal('streaming_state_conflict');
      const files = args.file_ids?.map((id) => world.files.get(id)) ?? message.files;
      demand(
        files.every((file) => file?.isComplete),
        'file_not_found',
        'a file is not uploaded',
      );
      const metadata = args.metadata ?? message.metadata;
      revise(world, message, { ...checked(world, contentsOf(args), 4000), files, metadata });
      return answer(message);
    },

    'chat.delete'(args) {
      const message = own(args, 'cant_delete_message');
      unpublish(world, message);
      return answer(message);
    },

    'chat.startStream'(args) {
      const channel = writable(args.channel);
      if (!world.options.streaming) throw new Refusal('channel_type_not_supported');
      demand(args.thread_ts, 'invalid_arguments', 'a stream needs thread_ts');
      if (channel.type !== 'im') {
        demand(world.users.has(args.recipient_user_id), 'missing_recipient_user_id', 'no recipient');
        demand(args.recipient_team_id === world.teamId, 'missing_recipient_team_id', 'no team');
      }
      const threadTs = rootOf(channel, args.thread_ts);
      if (!threadTs) throw new Refusal('invalid_thread_ts');
      const text = streamedText(args);
      const contents = text ? checked(world, { blocks: markdown(text) }) : {};
      return answer(
        publish(world, channel, world.bot, { ...contents, threadTs, stream: { state: 'open', text } }),
      );
    },

    'chat.appendStream'(args) {
      demand(streamedText(args), 'no_text', 'there is nothing to append');
      return answer(extend(args));
    },

    'chat.stopStream'(args) {
      const message = extend(args, args.blocks);
      message.stream.state = 'stopped';
      return answer(message);
    },
  };
}
