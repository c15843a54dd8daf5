import { clearScreenDown, createInterface, cursorTo, type Key, moveCursor } from 'node:readline';
import { PassThrough } from 'node:stream';
import wrapAnsi from 'wrap-ansi';
import type { FormField } from '../../core/card.ts';
import type { Outgoing } from '../platform.ts';
import { inColour, plain, printable } from './markdown.ts';
import { renderCard, renderMessage } from './render.ts';
import type { Output } from './surface.ts';
import { wrapLines } from './wrap.ts';

const PROMPT = '› ';
const MAX_WIDTH = 100;
/** Has the terminal mark where a paste begins and ends. */
const MARK_PASTES = { on: '\x1b[?2004h', off: '\x1b[?2004l' };

export interface Screen extends Output {
  /** A person is typing, and need not wait for an answer before the next line. */
  isInteractive: boolean;
  /** Null at the end of the input. With a field, it asks for that field's value. */
  readLine(field?: FormField): Promise<string | null>;
  /** Nothing is being worked on any more. */
  showIdle?(): void;
  close(): void;
}

function linesOf(input: AsyncIterable<string>): () => Promise<string | null> {
  const lines = input[Symbol.asyncIterator]();
  return async () => (await lines.next()).value ?? null;
}

export const printTo = (stream: NodeJS.WritableStream) => (message: Outgoing) =>
  void stream.write(`${renderMessage(message, plain)}\n\n`);

/** For piped input or output. In a form, an empty line keeps the field's value. */
export function openPlainScreen(print: Output['print']): Screen {
  const input = createInterface({ input: process.stdin, crlfDelay: Infinity });
  const nextLine = linesOf(input);
  return {
    isInteractive: false,
    print,
    async readLine(field) {
      if (field) process.stderr.write(`${field.label} [${printable(field.value)}]\n`);
      const line = await nextLine();
      return field && line?.trim() === '' ? field.value : line;
    },
    close: () => input.close(),
  };
}

/** What is being written is drawn as part of the prompt, which keeps the line that the user is typing intact. */
export function openLiveScreen(onInterrupt: () => void): Screen {
  const { stdin, stdout } = process;
  const paint = stdout.hasColors() ? inColour : plain;
  const input = createInterface({ input: stdin, output: stdout, historySize: 200 });
  const messages = new PassThrough({ objectMode: true });
  const nextLine = linesOf(messages);
  /** A paste is one message, and its line breaks don't send it. */
  const paste = { isUnderWay: false, lines: [] as string[] };
  const width = () => stdout.columns || MAX_WIDTH;
  const wrap = (text: string) => wrapLines(text, Math.min(width() - 1, MAX_WIDTH));
  let [live, isBusy, isClosed, prompt] = ['', false, false, PROMPT];
  let above: string[] = [];

  function draw(): void {
    if (isClosed) return;
    const text = live || (isBusy ? paint('dim', '…') : '');
    // Rows that have scrolled off the screen could not be erased again.
    above = text
      ? [
          ...wrap(text)
            .split('\n')
            .slice(-Math.max(1, (stdout.rows || 24) - 6)),
          '',
        ]
      : [];
    input.setPrompt([...above, paint('bold', prompt)].join('\n'));
    input.prompt(true);
  }

  function replaceRows(rows: number, text: string): void {
    moveCursor(stdout, 0, -rows);
    cursorTo(stdout, 0);
    clearScreenDown(stdout);
    stdout.write(text);
  }

  function clearLine(): void {
    for (const name of isClosed ? [] : ['e', 'u']) input.write(null, { ctrl: true, name });
  }

  stdout.write(MARK_PASTES.on);
  stdin.on('keypress', (_, key?: Key) => {
    if (key?.name?.startsWith('paste-')) paste.isUnderWay = key.name === 'paste-start';
  });
  input.on('line', (line) => {
    const echo = paint('bold', prompt) + line;
    const echoRows = wrapAnsi(echo, width(), { hard: true, trim: false, wordWrap: false }).split('\n').length;
    replaceRows(above.length + echoRows, line.trim() ? `${wrap(echo)}\n` : '');
    paste.lines.push(line);
    prompt = paste.isUnderWay ? '  ' : PROMPT;
    if (!paste.isUnderWay) {
      const message = paste.lines.splice(0).join('\n');
      if (message.trim()) stdout.write('\n');
      messages.write(message);
    }
    draw();
  });
  input.on('SIGINT', () => (input.line ? clearLine() : onInterrupt()));
  input.on('close', () => {
    isClosed = true;
    messages.end();
    stdout.write(MARK_PASTES.off);
    replaceRows(input.getCursorPos().rows, '');
  });

  return {
    isInteractive: true,
    print(message) {
      // Readline goes up by as many rows as its prompt had, before it draws the prompt again.
      const rows = isClosed ? 0 : input.getCursorPos().rows;
      replaceRows(rows, `${wrap(renderMessage(message, paint))}\n\n${'\n'.repeat(rows)}`);
      draw();
    },
    showLive(messages) {
      live = messages.map((message) => renderCard(message, paint)).join('\n\n');
      draw();
    },
    showBusy() {
      isBusy = true;
      draw();
    },
    showIdle() {
      isBusy = false;
      draw();
    },
    async readLine(field) {
      prompt = field ? `${field.label}: ` : PROMPT;
      draw();
      if (!field || isClosed) return nextLine();
      input.write(printable(field.value));
      // A line that was typed ahead answers the field, and leaves the offered value behind.
      const line = await nextLine().finally(clearLine);
      return line === '' && !field.optional ? field.value : line;
    },
    close: () => input.close(),
  };
}
