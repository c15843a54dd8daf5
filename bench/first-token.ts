// How long a reply's first token takes from the model to Discord, beside a bare relay between the same stand-ins.
import { setTimeout as sleep } from 'node:timers/promises';
import { spawnScript } from '../test/database.ts';
import { startBot } from '../test/journeys/rig/bot.ts';
import { pause } from '../test/stand-ins/model.ts';

const ROUNDS = 60;
const TARGET_MS = 20;
/** Less than a real model takes, and less than it takes for a status to show. */
const THINKING_MS = 150;

const bot = await startBot();
const me = bot.meet();

/** Has the model's next reply wait, then times its first token until a post with it reaches Discord. */
async function timeReply(ask: () => unknown): Promise<number> {
  const [first, rest] = [pause(), pause()];
  bot.model.next({ text: [first, 'Why ', rest, 'so?'] });
  const arrival = bot.discord.nextCall('post').then(() => performance.now());
  ask();
  await first.reached;
  await sleep(THINKING_MS);
  const sentAt = performance.now();
  first.release();
  const delay = (await arrival) - sentAt;
  rest.release();
  return delay;
}

/** The least that any bot must do: read the stream with the `openai` client and post with discord.js. */
const relay = spawnScript(
  `const { default: OpenAI } = await import('openai');
  const { REST } = await import('discord.js');
  const { env } = process;
  const rest = new REST({ api: env.DISCORD_API_URL }).setToken(env.DISCORD_TOKEN);
  const openai = new OpenAI({ baseURL: env.OPENROUTER_API_URL, apiKey: env.OPENROUTER_API_KEY });
  for await (const _ of process.stdin) {
    const request = { model: 'google/gemini-3.1-pro-preview', messages: [{ role: 'user', content: 'Hi' }] };
    for await (const { choices } of await openai.chat.completions.create({ ...request, stream: true })) {
      const content = choices[0]?.delta.content;
      const body = { content, allowed_mentions: { parse: [] } };
      if (content === 'Why ') await rest.post('/channels/${me.chat.id}/messages', { body });
    }
  }`,
  bot.env,
);

const percentile = (times: number[], share: number) =>
  times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1];

try {
  await me.say(bot.paperUrl);
  const times = { codde: [], 'bare relay': [] };
  for (let round = 0; round < ROUNDS; round++) {
    times.codde.push(await timeReply(() => me.chat.send(`Wave number ${round} evicts its entries.`)));
    await bot.idle();
    times['bare relay'].push(await timeReply(() => relay.stdin.write('\n')));
  }

  for (const [name, taken] of Object.entries(times)) {
    const figures = [taken[0], percentile(taken, 0.5), percentile(taken, 0.95)].map((ms) => ms.toFixed(1));
    console.log(
      `${name}: first reply ${figures[0]} ms, median ${figures[1]} ms, 95th percentile ${figures[2]} ms`,
    );
  }
  const ratio = percentile(times.codde, 0.5) / percentile(times['bare relay'], 0.5);
  const inTime = times.codde.filter((ms) => ms <= TARGET_MS).length;
  console.log(`Ratio of the medians: ${ratio.toFixed(2)}. Within ${TARGET_MS} ms: ${inTime} of ${ROUNDS}.`);
} finally {
  await relay.kill();
  await bot.close();
}
