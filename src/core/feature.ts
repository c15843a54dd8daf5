import type { Agent } from './agent.ts';
import type { Card } from './card.ts';
import type { Context, Environment, Transaction } from './context.ts';
import { UserError } from './errors.ts';
import type { Intent, Operation } from './operation.ts';

export interface PlainMessage {
  text: string;
  uploads: { id: string; name: string }[];
  /** Ids of the images that came with it. */
  pictures: string[];
}

/** Runs once each local day, as soon as a process is up at or after its time. */
export interface Schedule {
  kind: string;
  /** `HH:MM`. */
  at: string;
  /** A user's schedule runs for each user, in their time zone. The installation's follows the host's. */
  owner: 'user' | 'installation';
  /** Holds the day's run back for as long as there is nothing to do. */
  isNeeded?(env: Environment, userId: string | null): Promise<boolean>;
  run(env: Environment, userId: string | null): Promise<void>;
}

/** Runs before every row of that user passes to `ctx`'s, to clear away what would clash. */
export type Merger = (ctx: Transaction, fromUserId: string) => Promise<void>;

/** `linkTo` gives Markdown that leads to a task's thread, where it has one on this platform. */
export type DashboardSection = (
  ctx: Context,
  linkTo: (taskId: string) => string | undefined,
) => Promise<Card>;

export interface Feature {
  operations?: Operation[];
  agents?: Agent[];
  schedules?: Schedule[];
  dashboard?: DashboardSection;
  merge?: Merger;
  /** The operation that each emoji stands for. */
  reactions?: Record<string, string>;
  /** Says what a message asks for, or null to leave it to the next feature. */
  interpret?(ctx: Context, message: PlainMessage): Promise<Intent[] | null>;
}

export type Catalog = ReturnType<typeof catalogOf>;

/** Everything that the features add, by name. */
export function catalogOf(features: Feature[]) {
  const operations = features.flatMap((feature) => feature.operations ?? []);
  return {
    operations,
    agents: features.flatMap((feature) => feature.agents ?? []),
    schedules: features.flatMap((feature) => feature.schedules ?? []),
    dashboard: features.flatMap((feature) => feature.dashboard ?? []),
    mergers: features.flatMap((feature) => feature.merge ?? []),
    reactions: new Map(features.flatMap((feature) => Object.entries(feature.reactions ?? {}))),

    operation(name: string): Operation {
      const found = operations.find((operation) => operation.name === name);
      if (!found) throw new UserError(`There is no operation called “${name}”. \`codde run\` lists them.`);
      return found;
    },

    async interpret(ctx: Context, message: PlainMessage): Promise<Intent[]> {
      for (const feature of features) {
        const intents = await feature.interpret?.(ctx, message);
        if (intents) return intents;
      }
      return [{ operation: 'send_message', input: { text: message.text, pictures: message.pictures } }];
    },
  };
}
