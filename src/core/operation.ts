import type { z } from 'zod';
import type { Card, Form } from './card.ts';
import type { Context, Preparation, Transaction } from './context.ts';
import { UserError } from './errors.ts';
import { storable } from './text.ts';

export interface Outcome {
  /** JSON, for `codde run` and for agents. */
  result: unknown;
  card?: Card;
  /** When an agent called it: the program takes over from here, so the agent has nothing to add. */
  endsTurn?: boolean;
}

export interface Command {
  name: string;
  /** `/help` shows it first. */
  leads?: boolean;
  /** Becomes the input field of that name. After a typed command, it is the rest of the line. */
  text?: { name: string; description: string };
  /** Describes the file that it takes. Attachments arrive as `uploads`, each an id and a name. */
  file?: string;
}

/** One step of a workflow. Commands, buttons, agents' tools and `codde run` are views of it. */
export interface Operation<Input = unknown, Prepared = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** The agents that may call it. The human always may. */
  agents?: string[];
  command?: Command;
  /** It acts on the task at hand. From chat, one that has `prepare` waits its turn in that task. */
  inTask?: boolean;
  /** It starts a task, which in a server gets a thread of this name. Throws if this input can start none. */
  startsTask?(input: Input): string;
  /** It returns to a task, whose thread it runs in where tasks have threads. Null if the input names no one task. */
  returnsTo?(ctx: Context, input: Input): Promise<string | null>;
  /** Its card holds nothing of the user's, so others may see it. */
  impersonal?: boolean;
  /** Shown while it is being prepared for an agent. */
  status?: string;
  /** Takes the input of the button that opens the form. */
  form?(ctx: Context, input: unknown): Promise<Form>;
  prepare?(ctx: Preparation, input: Input): Promise<Prepared>;
  run(ctx: Transaction, input: Input, prepared: Prepared): Promise<Outcome>;
}

/** An operation that somebody wants run. */
export interface Intent {
  operation: string;
  input?: Record<string, unknown>;
}

export function defineOperation<Input, Prepared = undefined>(
  operation: Operation<Input, Prepared>,
): Operation<Input, Prepared> {
  return operation;
}

export function parseInput<Input>(operation: Operation<Input>, input: unknown): Input {
  const cleaned: unknown = JSON.parse(
    JSON.stringify(input ?? {}, (_, value: unknown) => (typeof value === 'string' ? storable(value) : value)),
  );
  const parsed = operation.input.safeParse(cleaned);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new UserError(`That input does not fit ${operation.name} (${problems.join('; ')}).`);
}
