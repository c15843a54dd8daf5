import { layOutIn, type Room } from '../markdown/lay-out.ts';
import { literal } from '../markdown/literal.ts';
import type { Outgoing } from '../platform.ts';
import { LIMITS } from './limits.ts';
import { fitsOneMessage, shortenForMarkdown } from './render.ts';

const ROOM: Room = {
  title: LIMITS.title,
  plainBody: LIMITS.content,
  framedBody: LIMITS.description,
  fieldName: LIMITS.fieldName,
  fieldValue: LIMITS.fieldValue,
  buttons: LIMITS.rows * LIMITS.buttonsPerRow,
  shortenTitle: shortenForMarkdown,
  fits: fitsOneMessage,
};

/** One to eight messages, or to `most`, that each fit. */
export function layOut(card: Outgoing, most?: number): Outgoing[] {
  return layOutIn(ROOM, card, most);
}

/** One message's worth of a card without its frame, for where the bot may not use embeds. */
export function unframe({ title = '', url, body = '', ...rest }: Outgoing): Outgoing {
  const heading = [`**${literal(title)}**`, url].filter(Boolean).join('\n');
  const [message = {}] = layOut({ ...rest, body: `${heading}\n${body}`.trim() }, 1);
  return message;
}
