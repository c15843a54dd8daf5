import { randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { DEADLINE_MS } from './methods.ts';
import { manifest, type World } from './world.ts';

const PING_INTERVAL_MS = 10_000;
const EVENT_SCOPES = {
  'message.im': 'im:history',
  'message.mpim': 'mpim:history',
  'message.channels': 'channels:history',
  'message.groups': 'groups:history',
  app_mention: 'app_mentions:read',
  reaction_added: 'reactions:read',
};

/** Socket Mode. What happens while no socket is open is lost. */
export function startSocketMode(world: World, server: Server, tickets: Set<string>) {
  const sockets = new WebSocketServer({
    server,
    verifyClient: ({ req }) => tickets.delete(req.url.split('/').at(-1)),
  });
  const waiting = new Map<string, () => void>();
  const liveSocket = () => [...sockets.clients].findLast((socket) => socket.readyState === socket.OPEN);
  const pings = setInterval(() => liveSocket()?.ping(), PING_INTERVAL_MS).unref();
  let isDoubled = false;

  sockets.on('connection', (socket) => {
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => waiting.get(JSON.parse(String(data)).envelope_id)?.());
    socket.send(
      JSON.stringify({
        type: 'hello',
        num_connections: sockets.clients.size,
        connection_info: { app_id: world.appId },
      }),
    );
  });

  function sendOnce(socket: WebSocket, envelope): Promise<boolean> {
    const id = randomUUID();
    return new Promise((resolve) => {
      const settle = (acknowledged: boolean) => {
        clearTimeout(deadline);
        waiting.delete(id);
        resolve(acknowledged);
      };
      const deadline = setTimeout(() => {
        if (liveSocket() === socket) world.violations.push(`Not acknowledged within 3 s: ${envelope.type}`);
        settle(false);
      }, DEADLINE_MS).unref();
      waiting.set(id, () => settle(true));
      socket.send(JSON.stringify({ ...envelope, envelope_id: id }));
    });
  }

  /** Resolves with whether the bot acknowledged in time. */
  async function send(type: string, payload): Promise<boolean> {
    const socket = liveSocket();
    if (!socket) return false;
    const fromBot = (payload.event?.message ?? payload.event)?.bot_id;
    const attempts = isDoubled && !fromBot ? [0, 1] : [0];
    if (!fromBot) isDoubled = false;
    const sent = attempts.map((retry_attempt) => sendOnce(socket, { type, payload, retry_attempt }));
    return (await Promise.all(sent)).every(Boolean);
  }

  world.dispatch = (subscription, event) => {
    if (!manifest.settings.event_subscriptions.bot_events.includes(subscription)) return;
    if (EVENT_SCOPES[subscription] && !world.options.scopes.includes(EVENT_SCOPES[subscription])) return;
    const ids = { team_id: world.teamId, api_app_id: world.appId, event_id: world.nextId('Ev') };
    void send('events_api', { type: 'event_callback', ...ids, event });
  };

  return {
    send,
    liveSocket,
    deliverNextTwice() {
      isDoubled = true;
    },
    disconnect(reason?: 'warning' | 'refresh_requested' | 'link_disabled') {
      if (reason) liveSocket()?.send(JSON.stringify({ type: 'disconnect', reason }));
      else for (const socket of sockets.clients) socket.terminate();
    },
    close() {
      clearInterval(pings);
      for (const socket of sockets.clients) socket.terminate();
      sockets.close();
    },
  };
}
