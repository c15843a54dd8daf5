import type { Bot } from './bot.ts';
import { tutor } from './paper.ts';
import type { Person } from './person.ts';

export function savingWith(bot: Bot) {
  return {
    /** Someone who has opened the paper and said these things. */
    async having(...explained: string[]) {
      const me = bot.meet();
      await me.say(bot.paperUrl);
      for (const text of explained) await me.say(text);
      return me;
    },
    library: async (me: Person) => (await me.run('concepts'))[0],
    /** Has the model give this reply for one purpose, and work as usual otherwise. */
    answering: (schema: string, reply: object) =>
      bot.model.script((request) => (request.schema === schema ? reply : tutor(request))),
  };
}
