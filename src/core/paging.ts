import { z } from 'zod';
import type { Button } from './card.ts';
import type { Intent } from './operation.ts';

const PAGE_SIZE = 8;
export const DASHBOARD_ENTRIES = 5;

export const pageNumber = z.int().min(1).default(1).describe('The page that the card shows');

/** One card's worth of a list, numbered, with the buttons that turn the page by running `listing` again. */
export function pageOf<Item>(items: Item[], wanted: number, listing: Intent) {
  const page = Math.min(wanted, Math.ceil(items.length / PAGE_SIZE));
  const skipped = (page - 1) * PAGE_SIZE;
  const entries = items
    .slice(skipped, skipped + PAGE_SIZE)
    .map((item, index) => [skipped + index + 1, item] as const);
  const shownUpTo = skipped + entries.length;
  const more: Button = { ...listing, label: 'More', input: { ...listing.input, page: page + 1 } };
  return {
    entries,
    note: items.length > PAGE_SIZE ? `${skipped + 1}–${shownUpTo} of ${items.length}` : undefined,
    turners: shownUpTo < items.length ? [more] : [],
  };
}
