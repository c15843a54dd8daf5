import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { UserError } from '../../core/errors.ts';

export type Input = NodeJS.ReadableStream & { isTTY?: boolean };
export type Output = NodeJS.WritableStream & { columns?: number };
export type Prompts = ReturnType<typeof openPrompts>;

const RESUME = 'What was checked is saved; run `codde setup` to go on.';

/** Questions that take one line each, typed or piped. An empty line always skips, so no input can loop for ever. */
export function openPrompts(input: Input, output: Output, stopping: AbortSignal) {
  const isInteractive = input.isTTY === true;
  let echoes = false;
  // The terminal stays raw throughout, so what is pasted between two questions does not show either.
  const echo = new Writable({
    write(chunk, _, done) {
      if (echoes) output.write(chunk);
      done();
    },
  });
  Object.defineProperty(echo, 'columns', { get: () => output.columns });
  const reader = createInterface({ input, output: echo, terminal: isInteractive, historySize: 0 });

  const stop = new AbortController();
  const lines: string[] = [];
  let hasEnded = false;
  let wake: (() => void) | undefined;
  const leave = () => {
    stop.abort(new UserError(`Stopped. ${RESUME}`));
    wake?.();
  };
  reader.on('line', (line) => {
    // Enter after a paste that had its own line break would skip the next question.
    if (line || wake || !isInteractive) lines.push(line.trim());
    // A pipe may never end, as from `yes`, so it is read only as far as it is needed.
    if (!isInteractive) reader.pause();
    echoes = false;
    wake?.();
    wake = undefined;
  });
  reader.on('close', () => {
    hasEnded = true;
    wake?.();
  });
  reader.on('SIGINT', leave);
  // After Ctrl-Z and `fg`, readline leaves the input paused.
  reader.on('SIGCONT', () => reader.resume());
  stopping.addEventListener('abort', leave);
  if (stopping.aborted) leave();

  const say = (text: string) => void output.write(`${text}\n`);

  /** `instead` is an answer that may come by another way first. */
  async function ask(prompt: string, options: { hidden?: boolean; instead?: Promise<string> } = {}) {
    stop.signal.throwIfAborted();
    const isPending = () => lines.length === 0 && !hasEnded && !stop.signal.aborted;
    const shows = isInteractive && !options.hidden && isPending();
    if (shows) {
      // Half a line that was typed unseen may be a secret.
      reader.write('', { ctrl: true, name: 'u' });
      echoes = true;
      reader.setPrompt(`${prompt} `);
      reader.prompt();
    } else output.write(`${prompt} `);

    const typed = new Promise<undefined>((resolve) => {
      wake = () => resolve(undefined);
      if (isPending()) reader.resume();
      else wake();
    });
    const other = await Promise.race([typed, options.instead ?? typed]);
    const answer = other ?? lines.shift();
    wake = undefined;
    echoes = false;
    if (!shows || answer === undefined) say('');
    stop.signal.throwIfAborted();
    if (answer === undefined) throw new UserError(`The input ended before set-up did. ${RESUME}`);
    return answer;
  }

  return {
    isInteractive,
    /** Aborts on Ctrl-C, which a raw terminal does not send as a signal. */
    stopping: stop.signal,
    say,
    ask,

    async confirm(question: string): Promise<boolean> {
      for (;;) {
        const answer = await ask(`${question} [y/N]`);
        if (/^(y|yes|n|no|)$/i.test(answer)) return /^y/i.test(answer);
        say('Type y or n.');
      }
    },

    async choose<Option extends { label: string }>(options: Option[]): Promise<Option | undefined> {
      say(options.map(({ label }, index) => `  ${index + 1}. ${label}`).join('\n'));
      for (;;) {
        const answer = await ask('Number (Enter skips):');
        const option = options[Number(answer) - 1] ?? options.find(({ label }) => label === answer);
        if (option || !answer) return option;
        say(`Type a number from 1 to ${options.length}.`);
      }
    },

    close() {
      stopping.removeEventListener('abort', leave);
      reader.close();
    },
  };
}
