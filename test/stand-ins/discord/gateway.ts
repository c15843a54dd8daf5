import { randomUUID } from 'node:crypto';
import { WebSocketServer } from 'ws';
import { guildPayload, liveMessagePayload, userPayload } from './payloads.ts';
import type { World } from './world.ts';

const OP = {
  dispatch: 0,
  heartbeat: 1,
  identify: 2,
  resume: 6,
  invalidSession: 9,
  hello: 10,
  heartbeatAck: 11,
};
const INTENT = {
  guilds: 1 << 0,
  guildMessages: 1 << 9,
  guildReactions: 1 << 10,
  directMessages: 1 << 12,
  directReactions: 1 << 13,
  messageContent: 1 << 15,
};

function intentFor(type: string, data): number | undefined {
  if (type.startsWith('MESSAGE_REACTION'))
    return data.guild_id ? INTENT.guildReactions : INTENT.directReactions;
  if (type.startsWith('MESSAGE')) return data.guild_id ? INTENT.guildMessages : INTENT.directMessages;
  return /^(GUILD|CHANNEL|THREAD)/.test(type) ? INTENT.guilds : undefined;
}

export function startGateway(world: World, server) {
  const sockets = new WebSocketServer({ server });
  const sessions = new Map();
  const counts = { identified: 0, resumed: 0 };
  let repeatNext = false;

  const send = (socket, packet) => socket?.send(JSON.stringify(packet));

  /** A session without a socket keeps its packets for a resume. */
  function emit(session, type: string, event) {
    const readsContent = Boolean(session.intents & INTENT.messageContent);
    const data = /^MESSAGE_(CREATE|UPDATE)$/.test(type)
      ? liveMessagePayload(world, event, readsContent)
      : event;
    const intent = intentFor(type, data);
    if (intent && !(session.intents & intent)) return;
    const packet = { op: OP.dispatch, t: type, s: session.packets.length + 1, d: data };
    session.packets.push(packet);
    send(session.socket, packet);
  }

  world.dispatch = (type, event) => {
    const fromPerson =
      /^(INTERACTION_CREATE|MESSAGE_REACTION_ADD)$/.test(type) || event.author?.bot === false;
    const times = repeatNext && fromPerson ? 2 : 1;
    if (fromPerson) repeatNext = false;
    for (let time = 0; time < times; time++)
      for (const session of sessions.values()) emit(session, type, event);
  };

  function identify(socket, { token, intents }) {
    if (token !== world.token) return socket.close(4004, 'Authentication failed.');
    if (intents & INTENT.messageContent && !world.options.messageContent)
      return socket.close(4014, 'Disallowed intent(s).');
    const session = { id: randomUUID(), socket, intents, packets: [] };
    sessions.set(session.id, session);
    counts.identified++;
    emit(session, 'READY', {
      v: 10,
      user: userPayload(world.bot),
      guilds: [{ id: world.guildId, unavailable: true }],
      session_id: session.id,
      resume_gateway_url: world.url.replace('http', 'ws'),
      application: { id: world.applicationId, flags: 0 },
    });
    emit(session, 'GUILD_CREATE', guildPayload(world));
  }

  function resume(socket, { token, session_id, seq }) {
    const session = sessions.get(session_id);
    if (token !== world.token) return socket.close(4004, 'Authentication failed.');
    if (!session) return send(socket, { op: OP.invalidSession, d: false });
    session.socket = socket;
    counts.resumed++;
    for (const packet of session.packets.slice(seq)) send(socket, packet);
    emit(session, 'RESUMED', {});
  }

  sockets.on('connection', (socket) => {
    socket.on('error', () => {});
    socket.on('message', (raw) => {
      const { op, d } = JSON.parse(String(raw));
      if (op === OP.heartbeat) send(socket, { op: OP.heartbeatAck });
      else if (op === OP.identify) identify(socket, d);
      else if (op === OP.resume) resume(socket, d);
      else world.violations.push(`Unexpected gateway opcode ${op}`);
    });
    socket.on('close', (code) => {
      const session = [...sessions.values()].find((candidate) => candidate.socket === socket);
      if (session) session.socket = undefined;
      if (session && (code === 1000 || code === 1001)) sessions.delete(session.id);
    });
    send(socket, { op: OP.hello, d: { heartbeat_interval: 41_250 } });
  });

  function cut(end) {
    for (const session of sessions.values()) session.socket = undefined;
    for (const socket of sockets.clients) end(socket);
  }

  return {
    counts,
    /** The socket of a session, while the bot is connected. */
    liveSocket: () => [...sessions.values()].find((session) => session.socket)?.socket,
    disconnect: (code?: number) => cut((socket) => (code ? socket.close(code) : socket.terminate())),
    invalidateSession() {
      sessions.clear();
      cut((socket) => send(socket, { op: OP.invalidSession, d: false }));
    },
    deliverNextTwice() {
      repeatNext = true;
    },
    close() {
      cut((socket) => socket.terminate());
      sockets.close();
    },
  };
}
