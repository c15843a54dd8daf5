import type { Clock } from './clock.ts';
import type { Config } from './config.ts';
import type { Db } from './db.ts';
import type { Log } from './log.ts';
import type { Models } from './model.ts';
import type { Reader } from './reading.ts';

/** Who acts, and where. */
export interface Scope {
  userId: string;
  /** `human`, or an agent's name. */
  actor: string;
  conversationId: string;
  taskId: string | null;
  /** For work that waited its turn in a task: the place in the transcript at which it was asked for. */
  askedAt?: number;
  /** The platform's message that is being acted on. */
  origin?: string;
}

export const HUMAN = 'human';

export interface Environment {
  db: Db;
  config: Config;
  clock: Clock;
  log: Log;
  hasModel: boolean;
}

export interface Context extends Environment, Scope {}

/** For slow work. It runs outside any transaction and may be repeated, so it writes nothing. */
export interface Preparation extends Context {
  models: Models;
  reader: Reader;
  signal: AbortSignal;
}

export interface Job {
  queue: string;
  name: string;
  /** Ids only. */
  payload: Record<string, string>;
}

/** The job runs if, and once, the transaction commits. */
export type Enqueue = (job: Job) => Promise<void>;

/**
 * For writing. It has no model and no reader, so that no transaction ever waits on the outside.
 * One user's transactions take turns: what one reads of their data stays so until it ends.
 */
export interface Transaction extends Context {
  enqueue: Enqueue;
}

export type Write = <Value>(work: (tx: Transaction) => Promise<Value>) => Promise<Value>;
