import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';

/** The app is installed from the project's own manifest, so what that leaves out does not work here. */
export const manifest = JSON.parse(
  readFileSync(new URL('../../../slack/manifest.json', import.meta.url), 'utf8'),
);

export interface Upload {
  name: string;
  content?: string | Uint8Array;
  /** The size that Slack reports, if not the content's. */
  size?: number;
  /** Where the file is kept, if not at Slack. */
  url?: string;
}

/** An answer of `ok: false`. With a `violation`, a correct bot would not have asked. */
export class Refusal extends Error {
  readonly violation?: string;
  readonly extra: object;

  constructor(error: string, violation?: string, extra = {}) {
    super(error);
    this.violation = violation;
    this.extra = extra;
  }
}

export function demand(holds: unknown, error: string, violation: string) {
  if (!holds) throw new Refusal(error, violation);
}

export const HISTORY_SCOPES = {
  im: 'im:history',
  mpim: 'mpim:history',
  channel: 'channels:history',
  group: 'groups:history',
};

export type World = ReturnType<typeof createWorld>;

export function createWorld(options) {
  let count = 0;
  let lastMicros = 0;
  const nextId = (prefix: string) => `${prefix}0${String(++count).padStart(9, '0')}`;
  const users = new Map();
  const channels = new Map();
  const files = new Map();

  function addUser(name: string, { timeZone = 'UTC' } = {}) {
    const user = { id: nextId('U'), name, timeZone };
    users.set(user.id, user);
    return user;
  }

  function addChannel(name: string, type: string, fields = {}) {
    const channel = {
      id: nextId(type === 'im' ? 'D' : 'C'),
      name,
      type,
      hasBot: true,
      messages: [],
      ...fields,
    };
    channels.set(channel.id, channel);
    return channel;
  }

  const world = {
    options,
    url: '',
    teamId: nextId('T'),
    appId: nextId('A'),
    botId: nextId('B'),
    botToken: `xoxb-${randomUUID()}`,
    appToken: `xapp-1-${randomUUID()}`,
    bot: addUser('codde'),
    owner: addUser('Ada'),
    users,
    channels,
    files,
    /** By trigger id. The id is also the secret in the response URL. */
    interactions: new Map(),
    /** By user id. */
    homes: new Map(),
    violations: [] as string[],
    nextId,
    addUser,
    addChannel,
    /** Sends an event, if the app has subscribed to it and is connected. */
    dispatch: (_subscription: string, _event: object) => {},

    nextTs(at = Date.now()): string {
      lastMicros = Math.max(lastMicros + 1, at * 1000);
      return `${Math.floor(lastMicros / 1e6)}.${String(lastMicros % 1e6).padStart(6, '0')}`;
    },

    directChannel: (user) =>
      [...channels.values()].find((channel) => channel.user === user) ??
      addChannel('directmessage', 'im', { user }),

    addFile({ name, content = '', size, url }: Upload, fields = {}) {
      const bytes = Buffer.from(content);
      const file = { id: nextId('F'), name, bytes, size: size ?? bytes.length, url, ...fields };
      files.set(file.id, file);
      return file;
    },

    requireScope(needed: string) {
      if (options.scopes.includes(needed)) return;
      throw new Refusal('missing_scope', undefined, { needed, provided: options.scopes.join(',') });
    },

    /** The channel as the bot may use it. */
    channelFor(id: string) {
      const channel = channels.get(id);
      if (channel?.hasBot) return channel;
      throw new Refusal(channel?.type === 'channel' ? 'not_in_channel' : 'channel_not_found');
    },
  };
  return world;
}
