import type { types } from '@slack/bolt';
import { shorten } from '../../../core/text.ts';
import { bodyWithEquations } from '../../markdown/lay-out.ts';
import { toUnicode } from '../../maths/unicode.ts';
import type { Outgoing } from '../../platform.ts';
import { closingBlocks } from './closing.ts';
import { fieldElements } from './fields.ts';
import { linkRun, type Run, textRun } from './inline.ts';
import { LIMITS } from './limits.ts';
import { fallbackText, plainText } from './plain-text.ts';
import { type Element, readElements, richText, section, wordsOf } from './rich-text.ts';

/** Blocks have no colour, so the tone is a mark before the title. */
const MARKS = { success: '🟢', warning: '🟠' };
const MAX_SHOWN_ADDRESS = 60;
/** Slack refuses an empty message, but takes this. */
const BLANK = '\u200b';

/** Slack's ids of the uploaded pictures, by their TeX. */
type Pictures = Map<string, string>;

/** One part from `layOut`. An equation without a picture shows as text. */
export function renderMessage(part: Outgoing, pictures?: Pictures) {
  const content = contentOf(part, pictures);
  const words = [part.title, ...content.map((elements) => wordsOf(elements)), part.note].filter(Boolean);
  const text = fallbackText(words.join('\n'), LIMITS.fallbackText) || (part.equations ? 'Equation' : BLANK);
  const styled = blocksOf(part, content, pictures);
  // Dense markup makes many times its length in JSON. Then the words matter more than their styles.
  const blocks = fits(styled) ? styled : blocksOf(part, content.map(unstyled), pictures);
  return { text, blocks: blocks.length > 0 ? blocks : richText([section([textRun(BLANK)])]) };
}

/** Whether the part can be sent. Only a body on its own may need to give up its styles for that. */
export function fitsOneMessage(part: Outgoing): boolean {
  const content = contentOf(part);
  if (fits(blocksOf(part, content))) return true;
  return !part.fields && fits(blocksOf(part, content.map(unstyled)));
}

function fits(blocks: types.KnownBlock[]): boolean {
  return blocks.length <= LIMITS.messageBlocks && JSON.stringify(blocks).length <= LIMITS.blocksJson;
}

/** The body, and the fields. */
function contentOf(part: Outgoing, pictures?: Pictures): Element[][] {
  const body = readElements(bodyWithEquations(part, pictures));
  return [body, fieldElements(part.fields ?? [], body.length > 0)];
}

function blocksOf(part: Outgoing, content: Element[][], pictures?: Pictures): types.KnownBlock[] {
  const images = (part.equations ?? []).flatMap((tex) => imageOf(tex, pictures?.get(tex)));
  return [...heading(part), ...content.flatMap(richText), ...images, ...closingBlocks(part)];
}

function heading({ title, url, tone }: Outgoing): types.KnownBlock[] {
  if (!title) return [];
  const hasMark = /^\p{Extended_Pictographic}/u.test(title);
  const text = tone && !hasMark ? `${MARKS[tone]} ${title}` : title;
  const shown = shorten(url?.replace(/^https?:\/\/(?:www\.)?/, '') ?? '', MAX_SHOWN_ADDRESS);
  const link = linkRun(url ?? '', shown);
  return [
    { type: 'header', text: plainText(text, LIMITS.header) },
    { type: 'divider' },
    ...richText(link.type === 'link' ? [section([link])] : []),
  ];
}

function imageOf(tex: string, id: string | undefined): types.ImageBlock[] {
  if (!id) return [];
  const { text } = plainText(toUnicode(tex, true) ?? tex, LIMITS.altText);
  return [{ type: 'image', slack_file: { id }, alt_text: text }];
}

function unstyled(elements: Element[]): Element[] {
  const withAddress = (run: Run) =>
    run.type === 'link' && !run.text?.includes('://') ? `${run.text} (${run.url})` : (run.text ?? '');
  return [section([textRun(wordsOf(elements, withAddress))])];
}
