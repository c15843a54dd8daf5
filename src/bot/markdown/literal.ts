import { escapeMarkdown, oneLine } from '../../core/text.ts';

/** Plain text as one line of Markdown. Addresses stay as they are: in a link, a backslash would show. */
export function literal(text: string): string {
  return oneLine(text)
    .split(/(https?:\/\/[\w./?=&%#:~+-]+)/)
    .map((piece, index) => (index % 2 ? piece : escapeMarkdown(piece)))
    .join('');
}
