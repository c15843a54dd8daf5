import { expect, test } from 'vitest';
import { EXPLAINS, QUESTION } from './rig/paper.ts';
import { textOf } from './rig/person.ts';
import { sharedBot } from './rig/shared-bot.ts';

const bot = sharedBot({ env: { CODDE_DAILY_BUDGET_USD: '1', CODDE_TOTAL_DAILY_BUDGET_USD: '3' } });

async function spending(costUsd: number) {
  const me = bot.meet();
  await me.say(bot.paperUrl);
  bot.model.next({
    text: QUESTION,
    usage: { inputTokens: 1200, cachedTokens: 800, outputTokens: 34, costUsd },
  });
  await me.say(EXPLAINS.right);
  return me;
}

test('calls are recorded, and a spent budget stops them for its user and then for everyone', async () => {
  const first = await spending(1.25);
  expect(textOf(await first.run('usage'))).toMatch(
    /Today: \*\*\$1\.25\*\* of \$1\.00, in 1 call.*gemini.*1,200 tokens in \(800 cached\), 34 out/s,
  );
  expect(textOf(await first.say(EXPLAINS.other))).toContain('your daily budget of $1.00');
  expect(textOf(await first.run('save'))).toMatch(/^Saved: .*Saved as you wrote it/s);

  const second = await spending(0.25);
  expect(second.chat.last().text).toBe(QUESTION);
  await spending(1.5);
  expect(textOf(await second.say(EXPLAINS.other))).toContain('the installation’s daily budget of $3.00');
  expect(bot.model.requests).toHaveLength(3);
});
