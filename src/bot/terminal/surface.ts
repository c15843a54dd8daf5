import type { Outgoing, Place, Surface } from '../platform.ts';
import { plain } from './markdown.ts';
import { renderCard } from './render.ts';

export interface Output {
  print(message: Outgoing): void;
  /** The replies that are being written. Where nothing can be redrawn, they show only once they are whole. */
  showLive?(messages: Outgoing[]): void;
  showBusy?(): void;
}

/**
 * Printed text cannot be edited, so a changed card is printed anew, unless only its buttons differ.
 * `earlier` holds the cards that an earlier process has printed.
 */
export function createTerminalSurface(
  place: Place,
  output: Output,
  earlier: Omit<Outgoing, 'buttons'>[],
): Surface {
  const live = new Map<string, Outgoing>();
  const printed = new Map<string, string>();
  const printedEarlier = new Set(earlier.map((card) => renderCard(card, plain)));

  function show(messageId: string, message?: Outgoing): void {
    if (message?.preview) live.set(messageId, message);
    else live.delete(messageId);
    output.showLive?.([...live.values()]);
    if (!message || message.preview) return;
    const text = renderCard(message, plain);
    const isKnown = printed.has(messageId) ? printed.get(messageId) === text : printedEarlier.has(text);
    printed.set(messageId, text);
    if (!isKnown) output.print(message);
  }

  return {
    platform: 'terminal',
    previewIntervalMs: 30,
    layOut: (card) => [card],
    async post(_, message, key) {
      if (!printed.has(key)) printed.set(key, '');
      show(key, message);
      return key;
    },
    edit: async (_, messageId, message) => show(messageId, message),
    remove: async (_, messageId) => show(messageId),
    postedSince: async () => [],
    openDirect: async () => place,
    showTyping: async () => output.showBusy?.(),
  };
}
