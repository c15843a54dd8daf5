import type { Catalog } from '../core/feature.ts';
import type { Outgoing, Surface } from './platform.ts';

/** Names commands as they are typed on this platform. Users' text is untouched, since its backticks are escaped. */
export function respelt(card: Outgoing, { spellCommand }: Surface, { operations }: Catalog): Outgoing {
  if (!spellCommand) return card;
  const spell = (whole: string, name: string) =>
    operations.some(({ command }) => command?.name === name) ? spellCommand(name) : whole;
  const inCode = (markdown: string) => markdown.replace(/(?<=(?<![\\`])`)\/([a-z]+)(?=[ `])/g, spell);
  return {
    ...card,
    body: card.body && inCode(card.body),
    fields: card.fields?.map((field) => ({ ...field, value: inCode(field.value) })),
    note: card.note?.replace(/(?<=^| )\/([a-z]+)(?=[ ,.]|$)/g, spell),
  };
}
