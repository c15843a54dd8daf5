import type { Chat } from '../../stand-ins/discord/index.ts';

interface Listener {
  taken<Value>(act: () => Value): Promise<Awaited<Value>>;
  idle(limitMs?: number): Promise<void>;
}

type Args<Name extends 'send' | 'command' | 'click' | 'react'> = Parameters<Chat[Name]>;

export type Person = ReturnType<typeof personIn>;

/** Someone in a chat who waits for the bot to finish. Each step gives the bot's new messages there. */
export function personIn(bot: Listener, chat: Chat) {
  async function step(act: () => unknown) {
    const seen = new Set(chat.messages().map(({ id }) => id));
    await bot.taken(act);
    await bot.idle();
    return chat.botMessages().filter(({ id }) => !seen.has(id));
  }

  return {
    chat,
    say: (...args: Args<'send'>) => step(() => chat.send(...args)),
    run: (...args: Args<'command'>) => step(() => chat.command(...args)),
    press: (...args: Args<'click'>) => step(() => chat.click(...args)),
    react: (...args: Args<'react'>) => step(() => chat.react(...args)),
    async fill(button: string, values: Record<string, string>) {
      const { form } = await chat.click(button);
      return step(() => form.submit(values));
    },
    /** A message as it stands now. */
    reread: ({ id }: { id: string }) => chat.messages().find((message) => message.id === id),
  };
}

export const textOf = (messages: { text: string }[]) => messages.map(({ text }) => text).join('\n');
