import type { Card } from './card.ts';

/** Shows a reply while it is being written. Any state may be skipped. */
export interface Preview {
  /** An empty card takes away what is shown. */
  show(card: Pick<Card, 'body' | 'note'>): void;
  /** Resolves once no call to the platform is in flight. */
  close(): Promise<void>;
}

/** How work under way shows in a conversation. Nothing here ever fails. */
export interface Display {
  openPreview(deliveryId: string): Preview;
  /** Until the function that it returns is called. */
  showBusy(conversationId: string): () => void;
}
