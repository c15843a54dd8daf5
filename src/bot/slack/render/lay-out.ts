import { shorten } from '../../../core/text.ts';
import { layOutIn, type Room } from '../../markdown/lay-out.ts';
import type { Outgoing } from '../../platform.ts';
import { LIMITS } from './limits.ts';
import { fitsOneMessage } from './message.ts';

/** Leaves room for the JSON around the text, and stays below the length at which Slack folds a message. */
const BODY = 3000;
/** For the tone's mark. */
const TITLE_MARGIN = 3;

const ROOM: Room = {
  title: LIMITS.header - TITLE_MARGIN,
  plainBody: BODY,
  framedBody: BODY,
  fieldName: 300,
  fieldValue: BODY,
  buttons: LIMITS.buttonsPerBlock,
  streamsTables: true,
  shortenTitle: shorten,
  fits: fitsOneMessage,
};

/** One to eight messages that each fit, with the note, the buttons and any overflow on the last. */
export function layOut(card: Outgoing): Outgoing[] {
  return layOutIn(ROOM, card);
}
