// Runs a Spark on a real paper against the model server in LLM_BASE_URL, and prints it for a person to judge.
import { startBot } from '../test/journeys/rig/bot.ts';
import { personIn, textOf } from '../test/journeys/rig/person.ts';
import { EXCHANGES, readS2orc } from '../test/journeys/rig/s2orc.ts';

const STEP_LIMIT_MS = 20 * 60_000;

const settings = Object.entries(process.env).filter(([name]) => /^(LLM_|TIER\d_MODEL$)/.test(name));
if (!process.env.LLM_BASE_URL) throw new Error('Set LLM_BASE_URL, such as http://127.0.0.1:8080/v1');

const bot = await startBot({ model: null, env: Object.fromEntries(settings) });
const me = personIn({ taken: bot.taken, idle: () => bot.idle(STEP_LIMIT_MS) }, bot.discord.dm());

async function show(action: string, step: () => Promise<{ text: string }[]>): Promise<string> {
  const began = performance.now();
  const answer = textOf(await step());
  console.log(`› ${action}\n\n${answer}\n(${Math.round((performance.now() - began) / 1000)} s)\n`);
  return answer;
}

try {
  await show('/spark', () => me.run('spark', { url: bot.web.route('/paper.pdf', readS2orc()) }));
  const replies = [];
  for (const text of EXCHANGES) replies.push(await show(text, () => me.say(text)));
  const saved = await show('✅', () => me.react(me.chat.last()));
  await show('Write it up', () => me.press('Write it up'));
  await show('/usage', () => me.run('usage'));

  if (replies.some((reply) => reply.includes('By simple rules')) || !/^Saved: /.test(saved)) {
    console.error('The model did not carry the dialogue to a saved concept.');
    process.exitCode = 1;
  }
} finally {
  await bot.close();
}
