import type { Card } from '../../core/card.ts';
import { UserError } from '../../core/errors.ts';
import type { Log } from '../../core/log.ts';
import { escapeMarkdown } from '../../core/text.ts';

/** Any error but a `UserError` may hold queries or addresses, so its details go to the log alone. */
export function failureCard(error: unknown, log: Log): Card {
  if (error instanceof UserError) {
    return { body: `⚠️ ${escapeMarkdown(error.message).replace(/(?<=^| )\/[a-z]+(?=[ ,.]|$)/g, '`$&`')}` };
  }
  log.error({ err: error }, 'Could not do what the user asked');
  return { body: '⚠️ Something went wrong on my side, and that was not done. The log has the details.' };
}
