import { Marked, type MarkedToken, type Token } from 'marked';

const off = () => undefined;

// What is switched off shows as it was written. A bare address would take the escapes that follow it
// for its own, and indented code has been fenced by now, so an indent is that of a list item cut short.
const parser = new Marked({ tokenizer: { url: off, code: off, def: off, html: off, tag: off, table: off } });

/** Marked recurses for each level of a quotation, a list or an emphasis, and slows down with the depth. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d{1,9}[.)] )){20}|[*_]{20}[^\s*_]/m;

/** Marked's types allow for the tokens of extensions, and we use none. */
export const known = (tokens: Token[] = []) => tokens as MarkedToken[];

export function readMarkdown(markdown: string): MarkedToken[] {
  if (TOO_DEEP.test(markdown)) return [{ type: 'text', raw: markdown, text: markdown }];
  return known(parser.lexer(markdown));
}

/** One line of Markdown without its markup. */
export function withoutMarkup(line: string): string {
  const all = (tokens: MarkedToken[]): string =>
    tokens
      .map((token) => {
        if ('tokens' in token && token.tokens) return all(known(token.tokens));
        return token.type === 'escape' || token.type === 'codespan' ? token.text : token.raw;
      })
      .join('');
  return all(readMarkdown(line));
}
