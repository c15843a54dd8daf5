import type { VettedReply } from '../../core/agent.ts';
import { escapeMarkdown } from '../../core/text.ts';
import { countWords, findQuote, sentencesOf } from '../search/index.ts';
import { type Material, placeOf } from '../sources/index.ts';

/** Fewer words between quotation marks are a term or a turn of phrase, not a claim about what someone wrote. */
const MIN_QUOTE_WORDS = 6;
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/;
const QUOTATION = /^> ?(?<block>.+?)(?= \(pp?\. ?\d[^)]*\)$|$)|["“„«「](?<inline>[^"“”„«»「」\n]+)["”“»」]/;
const PAGE = /(?<page>[ ,]*\(pp?\. ?\d[^)\n]{0,80}\))?/;
const QUOTED_OR_CODE = new RegExp(`${CODE.source}|(?:${QUOTATION.source})${PAGE.source}`, 'gmu');
const SPEAKS_OF_SAVING =
  /\b(saved|gespeichert|guardad[oa]|enregistr|sauvegard|salvat[oa]|salv[oa]\b|opgeslagen|zapisan|kaydedildi)|\b(stored|added|recorded|put|kept|filed|noted|logged|now in)\b.{0,40}\b(library|concepts?|notes|collection|knowledge base)\b|✅|сохран|保存|儲存|저장/iu;

/** A quotation stands only if the source or the user has those words, and then with the page that has them. */
export function vetQuotes(reply: string, material: Material, saidBefore: string): VettedReply {
  const known = [saidBefore, ...material.sources.map(({ title }) => title)].join('\n');
  let unfound = false;
  const text = reply.replace(QUOTED_OR_CODE, (whole, block?: string, inline?: string, page = '') => {
    const quote = block ?? inline;
    if (!quote || countWords(quote) < MIN_QUOTE_WORDS) return whole;
    const pieces = quote.split(/\[?(?:…|\.\.\.)\]?/).filter((piece) => countWords(piece) > 0);
    const citations = pieces.map((piece) => material.locate(piece));
    if (citations.every((citation) => citation !== null)) {
      const place = citations[0] && placeOf({ ...citations[0], section: null });
      const quotation = whole.slice(0, whole.length - page.length);
      return place ? `${quotation} (${escapeMarkdown(place)})` : quotation;
    }
    if (pieces.every((piece) => findQuote(known, piece))) return whole;
    unfound = true;
    return quote.replace(/^["“]|["”]$/g, '');
  });
  const notes = unfound
    ? ['The model gave a quotation that is not in the source. Read it as a paraphrase.']
    : [];
  return { text, notes };
}

/** Only a card confirms a save. The note is true whatever the word meant, so a false alarm does no harm. */
export function vetSaveClaim(reply: string): string[] {
  return sentencesOf(reply).some((sentence) => !/[?？]$/.test(sentence) && SPEAKS_OF_SAVING.test(sentence))
    ? ['Nothing was saved by this reply. To save, press Save or send /save.']
    : [];
}
