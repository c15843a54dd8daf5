export interface Statement {
  text: string;
  params: unknown[];
  /** Decides the search path, and the form in which values come back. */
  client: 'drizzle' | 'bullmq';
  rowMode?: 'array' | 'object' | undefined;
}

export interface Result {
  rows: unknown[];
  rowCount: number;
  /** What PostgreSQL says it did, such as `UPDATE` or `ROLLBACK`. */
  command: string | undefined;
}

export interface Notification {
  channel: string;
  payload: string;
}

/** PGlite's one connection, kept for one caller until it is released. */
export interface Session {
  run(statement: Statement): Promise<Result>;
  /** Rolls back whatever is left open. */
  release(): void;
}

/** A way to the embedded database, whether it runs in this process or in another. */
export interface Link {
  run(statement: Statement): Promise<Result>;
  reserve(): Promise<Session>;
  /** Finishes the work that was already asked for. */
  close(): Promise<void>;
}

export interface LinkEvents {
  onNotification(notification: Notification): void;
  /** The link is of no more use. */
  onLost(loss: { botIsComing: boolean }): void;
}

/** The link ended before the work began, so it is safe to ask again on the next. */
export class NotStartedError extends Error {}

export const command = (text: string): Statement => ({ text, params: [], client: 'drizzle' });
