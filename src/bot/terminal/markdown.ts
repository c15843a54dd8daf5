import { styleText } from 'node:util';
import { Marked, type MarkedToken, type Token } from 'marked';
import { flattenTables } from '../markdown/tables.ts';
import { mathsAsText } from '../maths/text.ts';

type Style = Parameters<typeof styleText>[0];
export type Paint = (style: Style, text: string) => string;

export const inColour: Paint = (style, text) => styleText(style, text, { validateStream: false });
export const plain: Paint = (_, text) => text;

/** Control characters in a page or a reply could move the cursor or retitle the window. */
export const printable = (text: string) => text.replace(/(?![\n\t])\p{Cc}/gu, '');

/** With a code block's indent, this fits 80 columns. */
const TABLE_COLUMNS = 72;

// A bare address would take the escapes that follow it for its own.
const parser = new Marked({ tokenizer: { url: () => undefined } });

const prefixed = (text: string, first: string, rest = first) => first + text.replaceAll('\n', `\n${rest}`);

/** Markdown as a terminal shows it. What has no look of its own there stays as it was written. */
export function renderMarkdown(markdown: string, paint: Paint): string {
  const all = (tokens: Token[] = []) => tokens.map((token) => one(token as MarkedToken)).join('');

  /** Blocks keep the line breaks that they end in. */
  function one(token: MarkedToken): string {
    const ending = /\n*$/.exec(token.raw)?.[0] ?? '';
    switch (token.type) {
      case 'paragraph':
        return all(token.tokens) + ending;
      case 'text':
        return token.tokens ? all(token.tokens) + ending : token.raw;
      case 'escape':
        return token.text;
      case 'heading':
        return paint('bold', all(token.tokens)) + ending;
      case 'strong':
        return paint('bold', all(token.tokens));
      case 'em':
        return paint('italic', all(token.tokens));
      case 'codespan':
        return paint('cyan', token.text);
      case 'code':
        return paint('cyan', prefixed(token.text, '    ')) + ending;
      case 'br':
        return '\n';
      case 'link':
        return token.raw.startsWith('[') ? `${all(token.tokens)} (${token.href})` : token.raw;
      case 'blockquote':
        return prefixed(all(token.tokens).trimEnd(), paint('dim', '│ ')) + ending;
      case 'list':
        return (
          token.items
            .map(({ tokens }, index) => {
              const mark = token.ordered ? `${Number(token.start) + index}. ` : '• ';
              return prefixed(all(tokens).trimEnd(), mark, ' '.repeat(mark.length));
            })
            .join('\n') + ending
        );
      default:
        return token.raw;
    }
  }

  return all(parser.lexer(printable(flattenTables(mathsAsText(markdown), TABLE_COLUMNS)))).trimEnd();
}
