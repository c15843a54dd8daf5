import { setTimeout as sleep } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import type { Database } from '../../../src/db/database.ts';
import { deliveries, receipts } from '../../../src/db/schema/deliveries.ts';
import { outbox } from '../../../src/db/schema/jobs.ts';
import { accounts, users } from '../../../src/db/schema/users.ts';
import { openInstall, testInstall } from '../../database.ts';
import { type DiscordOptions, startDiscord } from '../../stand-ins/discord/index.ts';
import { type ModelOptions, startModel } from '../../stand-ins/model.ts';
import { type SlackOptions, startSlack } from '../../stand-ins/slack/index.ts';
import { startWeb } from '../../stand-ins/web.ts';
import { PAPER, tutor } from './paper.ts';
import { personIn } from './person.ts';
import { type Process, spawnCodde } from './program.ts';

export interface BotOptions {
  env?: Record<string, string>;
  discord?: DiscordOptions;
  /** Slack is off unless this is given. */
  slack?: SlackOptions;
  /** `null` for no model at all. */
  model?: ModelOptions | null;
}

export type Bot = Awaited<ReturnType<typeof startBot>>;

export async function until(isSo: () => unknown, what: string, limitMs = 30_000): Promise<void> {
  const deadline = Date.now() + limitMs;
  while (!(await isSo())) {
    if (Date.now() > deadline) throw new Error(`Waited in vain for ${what}`);
    await sleep(30);
  }
}

/** `codde start` in a process of its own, between stand-ins for the platforms, the models and the web. */
export async function startBot(options: BotOptions = {}) {
  const [install, discord, slack, model, web] = await Promise.all([
    testInstall(),
    startDiscord({ rateLimitWindowMs: 0, ...options.discord }),
    startSlack({ rateLimitWindowMs: 0, ...options.slack }),
    startModel({ script: tutor, ...options.model }),
    startWeb(),
  ]);
  const env = {
    ...install.env,
    ...discord.env,
    ...(options.slack && slack.env),
    ...web.env,
    ...(options.model !== null && model.env),
    CODDE_ALLOWED_USERS: 'discord:*,slack:*',
    ...options.env,
  };
  let running: Process;
  let observer: Database | undefined;
  let people = 0;
  const enrolling: Promise<void>[] = [];

  const db = () => (observer as Database).db;
  const eventsTaken = () => db().$count(receipts);

  /** Direct answers to commands and clicks go out after their commit, and not through the outbox. */
  async function answersOwed(): Promise<number> {
    const sent = [...discord.calls, ...slack.calls].filter(
      ({ kind, status }) => status && (kind === 'answer' || kind === 'followUp'),
    );
    return (await db().$count(deliveries, eq(deliveries.status, 'answered'))) - sent.length;
  }
  let owedBefore = 0;
  const isIdle = async () => (await db().$count(outbox)) === 0 && (await answersOwed()) <= owedBefore;

  async function enrol(platform: string, { id: accountId, name }): Promise<void> {
    const [{ id: userId }] = await db().insert(users).values({ welcomedAt: new Date() }).returning();
    await db().insert(accounts).values({ platform, accountId, name, userId });
  }

  const bot = {
    discord,
    slack,
    model,
    web,
    env,
    db,
    paperUrl: web.route('/tidal.pdf', PAPER),
    log: () => running.output.stderr,

    async start(changes: Record<string, string> = {}) {
      running = spawnCodde(['start'], { ...env, ...changes });
      const isUp = () =>
        bot.log().match(/^(Connected to|\w+ is off:) /gm)?.length === (options.slack ? 2 : 1);
      const failed = running.exited.then(({ stderr }) => Promise.reject(new Error(stderr)));
      await Promise.race([failed, until(isUp, 'the bot')]);
      observer = await openInstall(install);
    },

    async stop(signal?: NodeJS.Signals) {
      await observer?.close();
      observer = undefined;
      return running.stop(signal);
    },

    /** Does something in a chat, and resolves once the bot has stored it. */
    async taken<Value>(act: () => Value, events = 1): Promise<Awaited<Value>> {
      await Promise.all(enrolling.splice(0));
      const before = await eventsTaken();
      owedBefore = await answersOwed();
      const value = await act();
      await until(async () => (await eventsTaken()) >= before + events, 'the event to be stored');
      return value;
    },

    idle: (limitMs?: number) => until(isIdle, 'the work to be done', limitMs),

    /** Someone who has been welcomed already, and has nothing stored. */
    regular(platform: 'discord' | 'slack' = 'discord', traits = {}) {
      const user = { discord, slack }[platform].addUser(`reader${++people}`, traits);
      enrolling.push(enrol(platform, user));
      return user;
    },

    /** A regular, in their DM on Discord. */
    meet: () => personIn(bot, discord.dm(bot.regular())),

    async close() {
      await bot.stop('SIGKILL');
      await Promise.all([discord.close(), slack.close(), model.close(), web.close()]);
      await install.remove();
    },
  };
  await bot.start();
  return bot;
}
