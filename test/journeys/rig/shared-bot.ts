import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { type Bot, type BotOptions, startBot } from './bot.ts';
import { tutor } from './paper.ts';

/** One bot for a whole file. Tests keep apart by meeting new people. */
export function sharedBot(options: BotOptions = {}): Bot {
  const bot = {} as Bot;
  beforeAll(async () => void Object.assign(bot, await startBot(options)));
  beforeEach(({ onTestFailed }) => {
    bot.model.script(options.model?.script ?? tutor);
    bot.model.requests.length = 0;
    onTestFailed(() => console.error(bot.log().slice(-3000)));
  });
  afterEach(() =>
    expect([bot.discord, bot.slack, bot.model].flatMap(({ violations }) => violations.splice(0))).toEqual([]),
  );
  afterAll(() => bot.close());
  return bot;
}
