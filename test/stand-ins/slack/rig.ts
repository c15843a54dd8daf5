import { pino } from 'pino';
import type { TestContext } from 'vitest';
import type { Amendment, Incoming, Intake, Outgoing } from '../../../src/bot/platform.ts';
import { adapter } from '../../../src/bot/slack/index.ts';
import { parseConfig } from '../../../src/core/config.ts';
import { type SlackOptions, startSlack } from './index.ts';

/** Stores what it is given, repeats included. `onEvent` runs first, and may answer, wait or throw. */
function createRecordingIntake() {
  const cursors = new Map();
  const intake = {
    commands: [],
    events: [] as Incoming[],
    amendments: [] as Amendment[],
    texts: () => intake.events.flatMap((event) => (event.type === 'message' ? [event.text] : [])),
    cursors,
    ownerIds: [] as string[],
    pairingCode: null as string | null,
    onEvent: (_event): unknown => undefined,
    async receive(event) {
      await intake.onEvent(event);
      intake.events.push(event);
      if (event.cursor) cursors.set(event.place.id, { place: event.place, cursor: event.cursor });
    },
    amend: async (amendment) => void intake.amendments.push(amendment),
    dashboard: async (_sender, _place): Promise<Outgoing[]> => [],
    openForm: (async () => ({ refusal: { body: 'No form.' } })) as Intake['openForm'],
    setDefaultOwner: async (id) => void intake.ownerIds.push(id),
    offerPairing: async () => intake.pairingCode,
    owners: () => intake.ownerIds,
    follow: async (place, _sender, cursor) =>
      void cursors.set(place.id, cursors.get(place.id) ?? { place, cursor }),
    followed: async () => [...cursors.values()],
  };
  return intake;
}

/** The adapter alone against the stand-in. When the test ends, all is closed and any violation fails it. */
export async function startRig({ expect, onTestFinished }: TestContext, options: SlackOptions = {}) {
  const slack = await startSlack({ rateLimitWindowMs: 0, ...options });
  const logs: string[] = [];
  const log = pino({ level: 'debug' }, { write: (line) => logs.push(line) });
  const intake = createRecordingIntake();
  const connections = [];
  /** As another process would have it. */
  const newSurface = () => adapter.createSurface({ config: parseConfig(slack.env), log });
  onTestFinished(async () => {
    await Promise.all(connections.map((connection) => connection.close()));
    await slack.close();
    expect(slack.violations).toEqual([]);
    expect(logs.join('')).not.toMatch(/xoxb-\w|xapp-\w/);
  });
  const dm = slack.dm();
  return {
    slack,
    dm,
    intake,
    logs,
    surface: newSurface(),
    newSurface,
    /** A thread under a new message of the owner's. */
    startThread: (chat = dm) => chat.threadOf(chat.send('A paper')),
    /** The Web API's methods that were called, in order, of those that start so. */
    called: (start: string) =>
      slack.calls.map(({ method }) => method).filter((name) => name.startsWith(start)),
    async connect(env = {}) {
      const connection = await adapter.connect({
        config: parseConfig({ ...slack.env, ...env }),
        log,
        intake,
      });
      connections.push(connection);
      return connection;
    },
  };
}
