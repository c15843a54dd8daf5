import type { types } from '@slack/bolt';
import { oneLine, shorten } from '../../../core/text.ts';

/** Puts an invisible space into whatever Slack could take for a mention, also as a link's address. */
export function withoutMentions(text: string): string {
  return text.replace(
    /[<(](?=@[A-Z]|#[A-Z]|!(?:channel|here|everyone|group|subteam|date))|@(?=channel|here|everyone)/g,
    '$&\u200b',
  );
}

/** Slack refuses an empty text. */
export function plainText(text: string, limit: number): types.PlainTextElement {
  return { type: 'plain_text', text: shorten(withoutMentions(oneLine(text)), limit) || '…', emoji: false };
}

/** Literal text for a message's `text`, which Slack reads as mrkdwn. */
export function fallbackText(text: string, limit: number): string {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return shorten(withoutMentions(escaped), limit).replace(/&[a-z]*…$/, '…');
}
