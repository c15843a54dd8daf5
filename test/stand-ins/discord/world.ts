const EPOCH = 1_420_070_400_000n;

export const FLAGS = { suppressEmbeds: 1 << 2, ephemeral: 1 << 6, loading: 1 << 7, voice: 1 << 13 };
export const CHANNEL = {
  text: 0,
  dm: 1,
  voice: 2,
  announcement: 5,
  announcementThread: 10,
  publicThread: 11,
  privateThread: 12,
};

/** An answer of the API other than success. `violation` marks what a correct client never causes. */
export class Refusal extends Error {
  status: number;
  code: number;
  violation: boolean;

  constructor(status: number, code: number, message: string, violation = false) {
    super(message);
    this.status = status;
    this.code = code;
    this.violation = violation;
  }
}

export const isThread = (channel) => channel.type >= CHANNEL.announcementThread;

/** Everything that Discord would remember: one application, one server, and their people and messages. */
export function createWorld(options) {
  let lastId = 0n;
  /** A snowflake: ascending, with the time in its upper bits. */
  function nextId(time = Date.now()) {
    const id = (BigInt(time) - EPOCH) << 22n;
    if (time < Date.now() - 1000) return String(id);
    lastId = id > lastId ? id : lastId + 1n;
    return String(lastId);
  }

  const users = new Map();
  function addUser(name: string, { roles = [] as string[], bot = false } = {}) {
    const user = { id: nextId(), name, roles, bot };
    users.set(user.id, user);
    return user;
  }

  const channels = new Map();
  function addChannel(fields) {
    const channel = {
      id: nextId(),
      messages: [],
      members: new Set(),
      deny: new Set(),
      renames: [],
      ...fields,
    };
    channels.set(channel.id, channel);
    return channel;
  }

  const files = new Map();
  const bot = addUser('codde', { bot: true });

  const world = {
    options,
    token: 'stand-in.discord-bot.token',
    url: '',
    applicationId: nextId(),
    guildId: nextId(),
    botRoleId: nextId(),
    bot,
    owner: addUser('owner'),
    users,
    channels,
    files,
    /** Raising it expires every file address handed out so far. */
    signature: 1,
    interactions: new Map(),
    commands: [],
    violations: [] as string[],
    /** Set by the gateway. */
    dispatch: (_type: string, _data: object) => {},
    nextId,
    addUser,
    addChannel,

    directChannel(user) {
      const known = [...channels.values()].find((channel) => channel.recipient === user);
      return known ?? addChannel({ type: CHANNEL.dm, recipient: user });
    },

    addFile({ name, content = '', size = undefined }) {
      const bytes = Buffer.from(content);
      const file = { id: nextId(), name, bytes, size: size ?? bytes.length };
      files.set(file.id, file);
      return file;
    },

    addMessage(channel, author, fields) {
      const blank = { type: 0, content: '', embeds: [], components: [], files: [], flags: 0, history: [] };
      const message = { id: nextId(fields.at), at: Date.now(), channel, author, ...blank, ...fields };
      channel.messages.push(message);
      return message;
    },

    removeMessage(message) {
      message.channel.messages = message.channel.messages.filter((other) => other !== message);
    },

    /** Permissions are the parent channel's. In a DM everything is allowed. */
    allows: (channel, permission: string) => !(channel.parent ?? channel).deny.has(permission),
  };
  return world;
}

export type World = ReturnType<typeof createWorld>;
