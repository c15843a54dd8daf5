import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { commandFor } from '../../../src/bot/terminal/render.ts';
import type { Upload } from '../../stand-ins/discord/chat.ts';
import type { Bot } from './bot.ts';
import { type Person, personIn, textOf } from './person.ts';
import { type Process, spawnCodde } from './program.ts';

/** A person in a task, doing each thing in their platform's own way. Each step gives the text that appeared. */
export interface Seat {
  opening: string;
  say(text: string): Promise<string>;
  attach(file: Upload): Promise<string>;
  speak(recording: Upload): Promise<string>;
  press(label: string): Promise<string>;
  /** Changes the first field of a form, and gives all that is shown afterwards. */
  retitle(title: string): Promise<string>;
  tick(): Promise<string>;
}

export type ChatSeat = Seat & { me: Person };

function seatOf(me: Person, opening: string): ChatSeat {
  return {
    me,
    opening,
    say: (text) => me.say(text).then(textOf),
    attach: (file) => me.say('', { files: [file] }).then(textOf),
    speak: (voice) => me.say('', { voice }).then(textOf),
    press: (label) => me.press(label).then(textOf),
    retitle: (title) => me.fill('Edit', { title }).then(me.chat.text),
    tick: () => me.react(me.chat.last()).then(textOf),
  };
}

export async function inDiscord(bot: Bot, url: string): Promise<ChatSeat> {
  const me = bot.meet();
  return seatOf(me, textOf(await me.run('spark', { url })));
}

export async function inSlack(bot: Bot, url: string): Promise<ChatSeat> {
  const dm = bot.slack.dm(bot.regular('slack'));
  await personIn(bot, dm).run('spark', { url });
  const [thread] = dm.threads();
  return seatOf(personIn(bot, thread), thread.text());
}

/** One `codde chat` beside the bot serves all of a file's tasks. */
export function terminalBeside(bot: Bot) {
  let chat: Process | undefined;

  async function type(...lines: string[]): Promise<string> {
    chat ??= spawnCodde(['chat'], bot.env);
    const seen = chat.output.stdout.length;
    await bot.taken(() => chat.stdin.write(`${lines.join('\n')}\n`));
    await bot.idle();
    await nextTurn();
    return chat.output.stdout.slice(seen).trim();
  }

  async function drop({ name, content }: Upload): Promise<string> {
    const path = join(bot.env.CODDE_HOME, `${randomUUID()}-${name}`);
    await writeFile(path, content);
    return type(path);
  }

  return {
    leave: () => chat?.stop('SIGKILL'),
    sit: async (_: Bot, url: string): Promise<Seat> => ({
      opening: await type(`/spark ${url}`),
      say: type,
      attach: drop,
      speak: drop,
      press: (label) => type(commandFor(label)),
      retitle: (title) => type('/edit', title, '', '', ''),
      tick: () => type('✅'),
    }),
  };
}
