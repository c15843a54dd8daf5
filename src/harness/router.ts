import type { Agent } from '../core/agent.ts';
import { UserError } from '../core/errors.ts';
import type { Catalog } from '../core/feature.ts';
import type { Operation } from '../core/operation.ts';
import type { Task } from '../features/tasks/index.ts';

export interface Assignment {
  agent: Agent;
  tools: Operation[];
}

/** The agent that answers at the task's stage, and the operations that it may call. */
export function assignAgent(catalog: Catalog, { kind, stage }: Task): Assignment {
  const agent = catalog.agents.find(({ taskKind, stages }) => taskKind === kind && stages.includes(stage));
  if (!agent)
    throw new UserError(`This release of codde cannot answer in a ${kind} task at the stage ${stage}.`);
  return { agent, tools: catalog.operations.filter(({ agents }) => agents?.includes(agent.name)) };
}
