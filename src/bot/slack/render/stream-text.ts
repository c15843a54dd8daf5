import { scan } from '../../maths/scan.ts';
import { pieceAsText } from '../../maths/text.ts';
import { withoutMentions } from './plain-text.ts';

/** An end that may yet become a mention, a tag, a picture, an entity or an emoji. */
const OPEN_END = /(?:[\\<@&!][\\<@&!#\w]*)?[\uD800-\uDBFF]?$/;
/** The last fence of a preview may be one that `layOut` added, and the code goes on in its place. */
const CLOSING_FENCE = /(?<![\s`~])[\s`~]*$/;
const LIVE_MARKUP = /\\.|<(?!https?:)|!(?=\[)|&(?=#?\w+;)/gs;

/**
 * A body as the `markdown_text` of a stream. A stream can only be added to, so what is unfinished is held
 * back, and as the body grows each result extends the earlier ones. With `isWhole`, nothing is held back.
 */
export function streamText(body: string, isWhole = false): string {
  const stretches: { kind: string; text: string }[] = [];
  for (const piece of scan(body, isWhole).filter(({ kind }) => kind !== 'unfinished')) {
    const text = pieceAsText(piece);
    const formulaKind = text.startsWith('`') ? 'code' : 'text';
    // `layOut` has fenced all code, so what is still indented is the rest of a list item.
    const otherKind = piece.kind === 'indented' ? 'text' : piece.kind;
    const kind = piece.kind === 'formula' ? formulaKind : otherKind;
    const last = stretches.at(-1);
    if (last?.kind === kind) last.text += text;
    else stretches.push({ kind, text });
  }
  const end = stretches.at(-1);
  if (end && !isWhole) {
    end.text = (end.kind === 'fenced' ? end.text.replace(CLOSING_FENCE, '') : end.text).replace(OPEN_END, '');
  }
  return stretches.map(({ kind, text }) => withoutMentions(kind === 'text' ? inert(text) : text)).join('');
}

/** Tags, pictures and entities show as they were written, as they do in the finished message. */
function inert(markdown: string): string {
  return markdown.replace(LIVE_MARKUP, (mark) => {
    // Previews escape more dollar signs than the finished text does, and Slack needs none escaped.
    if (mark === '\\$') return '$';
    return mark.length > 1 ? mark : `\\${mark}`;
  });
}
