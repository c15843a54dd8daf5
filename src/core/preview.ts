import type { Card } from './card.ts';

/** Shows a reply while it is being written. Any state may be skipped, and nothing here ever fails. */
export interface Preview {
  /** An empty card takes away what is shown. */
  show(card: Card): void;
  /** Resolves once no call to the platform is in flight. */
  close(): Promise<void>;
}

export type OpenPreview = (deliveryId: string) => Preview;
