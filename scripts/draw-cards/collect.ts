import type { APIModalInteractionResponseCallbackData } from 'discord.js';
import { asc } from 'drizzle-orm';
import { fingerprint, toOutgoing } from '../../src/bot/buttons.ts';
import type { Outgoing } from '../../src/bot/platform.ts';
import { createSlackSurface } from '../../src/bot/slack/surface.ts';
import { respelt } from '../../src/bot/spelling.ts';
import { parseConfig } from '../../src/core/config.ts';
import { catalogOf } from '../../src/core/feature.ts';
import { createLog } from '../../src/core/log.ts';
import { deliveries } from '../../src/db/schema/deliveries.ts';
import { features } from '../../src/features/index.ts';
import { ensureTemplate } from '../../test/database.ts';
import { type Bot, startBot } from '../../test/journeys/rig/bot.ts';
import { EXPLAINS } from '../../test/journeys/rig/paper.ts';
import { personIn, textOf } from '../../test/journeys/rig/person.ts';

/** One picture for each platform: the cards of one step, or a view as the platform received it. */
export interface Scene {
  name: string;
  cards?: Outgoing[];
  /** The same, with commands spelt as they are typed there. */
  slackCards?: Outgoing[];
  discordForm?: APIModalInteractionResponseCallbackData;
  slackView?: { title?: { text: string }; blocks: unknown[] };
}

const RICH_REPLY = String.raw`With $n$ entries and a wave every $\Delta t$, a lookup stays $O(1)$. The **mean wait** is

$$\bar{w} = \frac{1}{n}\sum_{i=1}^{n} \max\left(0,\; t_i - \frac{\Delta t}{\sqrt{2}}\right)$$

| Cache | p99 | Hits |
|---|---|---|
| LRU | 41 ms | 93% |
| Tidal | 25 ms | 91% |

| Policy | Evicts | Suits |
|---|---|---|
| LRU | The oldest entry, on each miss | Bursts |
| Tidal | About $n/k$ entries in a wave | Steady traffic |

${'```python\nif now >= next_wave:\n    cache.drop(oldest(n // k))\n```'}

1. A run costs $5, or $10 with replicas.
2. See [the notes](https://example.org/notes) on ${'`next_wave`'}.

> Waves trade hits for latency.

What happens as $k \to 1$?`;

/** Goes through the built program as a user would, and keeps what each step made or changed. */
export async function collectScenes(): Promise<Scene[]> {
  await ensureTemplate();
  const bot = await startBot({ slack: {} });
  try {
    return await goThrough(bot);
  } finally {
    await bot.close();
  }
}

async function goThrough(bot: Bot): Promise<Scene[]> {
  const scenes: Scene[] = [];
  const seen = new Set<string>();
  const slack = createSlackSurface({ config: parseConfig(bot.env), log: createLog('silent') });
  const catalog = catalogOf(features);

  async function step<Shown>(name: string, act: () => Promise<Shown>): Promise<Shown> {
    const shown = await act();
    const rows = await bot
      .db()
      .select()
      .from(deliveries)
      .orderBy(asc(deliveries.createdAt), asc(deliveries.position));
    const fresh = rows.filter(({ card }) => !seen.has(fingerprint(card)) && seen.add(fingerprint(card)));
    const cards = fresh.map(({ id, card }) => toOutgoing(id, card));
    scenes.push({ name, cards, slackCards: cards.map((card) => respelt(card, slack, catalog)) });
    return shown;
  }

  const me = personIn(bot, bot.discord.dm(bot.discord.addUser('Ada')));
  await step('welcome', () => me.say(bot.paperUrl));
  await step('settings', () => me.fill('Answer', { timeZone: 'Lisbon', interests: 'caches, optics' }));
  await step('question', () => me.say(EXPLAINS.right));
  bot.model.next(RICH_REPLY);
  await step('mathematics', () => me.say(EXPLAINS.wrong));
  await step('saved', () => me.run('save'));
  await me.chat.click('Edit');
  const discordForm = bot.discord.calls.findLast(({ body }) => body?.data?.title)?.body.data;
  await step('settled', () => me.press('I stand by it'));
  await step('write-up', () => me.press('Write it up'));
  await step('topic', () => me.run('spark', { url: 'Kalman filters' }));
  for (const command of ['tasks', 'concepts', 'usage', 'help']) await step(command, () => me.run(command));
  await step('failure', () => me.run('link', { code: 'wrong' }));

  const user = bot.regular('slack');
  const there = personIn(bot, bot.slack.dm(user));
  const code = /!link ([\w-]+)/.exec(textOf(await step('link-code', () => me.run('link'))))?.[1];
  await step('link-preview', () => there.run('link', { code }));
  await step('link-waiting', () => there.press('Confirm'));
  await step('link-joined', () => me.press('Confirm'));

  const { blocks } = await step('home', () => bot.slack.openHome(user));
  // The dashboard's cards are shown on the Home tab alone.
  scenes.splice(-1, 1, { name: 'home', slackView: { blocks } });
  await there.run('concepts');
  await step('concept', () => there.press(/^1\./));
  await there.chat.click('Edit');
  const view = bot.slack.calls.findLast(({ method }) => method === 'views.open')?.body.view;
  scenes.push({ name: 'form', discordForm, slackView: typeof view === 'string' ? JSON.parse(view) : view });
  return scenes;
}
