import { pino } from 'pino';
import type { TestContext } from 'vitest';
import { adapter } from '../../../src/bot/discord/index.ts';
import type { Amendment, Incoming, Intake } from '../../../src/bot/platform.ts';
import { parseConfig } from '../../../src/core/config.ts';
import { type DiscordOptions, startDiscord } from './index.ts';

/** Stores what it is given, as the real intake would. `onEvent` runs first, and may answer, wait or throw. */
function createRecordingIntake() {
  const cursors = new Map();
  const intake = {
    events: [] as Incoming[],
    texts: () => intake.events.flatMap((event) => (event.type === 'message' ? [event.text] : [])),
    cursors,
    ownerIds: [] as string[],
    onEvent: (_event): unknown => undefined,
    commands: [
      {
        name: 'spark',
        description: 'Explain what you read',
        options: [
          { name: 'url', description: 'A link', type: 'text' as const },
          { name: 'file', description: 'A file', type: 'file' as const },
        ],
      },
      { name: 'help', description: 'What the bot can do', options: [] },
    ],
    async receive(event) {
      await intake.onEvent(event);
      intake.events.push(event);
      if (event.cursor) cursors.set(event.place.id, { place: event.place, cursor: event.cursor });
    },
    openForm: (async () => ({ refusal: { body: 'No form.' } })) as Intake['openForm'],
    amendments: [] as Amendment[],
    amend: async (amendment) => void intake.amendments.push(amendment),
    dashboard: async () => [],
    offerPairing: async () => null,
    async setDefaultOwner(id) {
      intake.ownerIds = [id];
    },
    owners: () => intake.ownerIds,
    async follow(place, _sender, cursor) {
      if (!cursors.has(place.id)) cursors.set(place.id, { place, cursor });
    },
    followed: async () => [...cursors.values()],
  };
  return intake;
}

/** The adapter alone against the stand-in. When the test ends, all is closed and any violation fails it. */
export async function startRig({ expect, onTestFinished }: TestContext, options: DiscordOptions = {}) {
  const discord = await startDiscord({ rateLimitWindowMs: 0, ...options });
  const logs: string[] = [];
  const log = pino({ level: 'info' }, { write: (line) => logs.push(line) });
  const config = parseConfig(discord.env);
  const intake = createRecordingIntake();
  const connections = [];
  onTestFinished(async () => {
    await Promise.all(connections.map((connection) => connection.close()));
    await discord.close();
    expect(discord.violations).toEqual([]);
  });
  return {
    discord,
    dm: discord.dm(),
    intake,
    logs,
    surface: adapter.createSurface({ config, log }),
    async connect(env = {}) {
      const connection = await adapter.connect({
        config: parseConfig({ ...discord.env, ...env }),
        log,
        intake,
      });
      connections.push(connection);
      return connection;
    },
  };
}

/** A private thread of the owner's, in a new channel. */
export async function startThread({ discord, surface }, name = 'A paper') {
  const channel = discord.addChannel();
  await surface.threads.open(channel.place, { name, senderId: discord.owner.id });
  return { channel, thread: channel.threads()[0] };
}
