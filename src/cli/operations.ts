import { z } from 'zod';
import { plain, printable, renderCard, runOperation } from '../bot/terminal/index.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { type Intent, type Outcome, parseInput } from '../core/operation.ts';
import type { describeConcept } from '../features/concepts/index.ts';
import type { describeTask } from '../features/tasks/index.ts';
import { catalog, withRuntime } from './runtime.ts';
import type { Session } from './session.ts';

/** Cards that follow from the operation are progress, unless a person is the only reader. */
function perform(session: Session, intent: Intent & { task?: string }, asText: (outcome: Outcome) => string) {
  const stream = session.json ? process.stderr : process.stdout;
  return withRuntime(session, 'command', (runtime) =>
    runOperation(runtime, {
      ...intent,
      stopping: session.stopping,
      onOutcome: (outcome) => session.report(outcome.result ?? null, printable(asText(outcome))),
      print: (message) => void stream.write(`\n${renderCard(message, plain)}\n`),
    }),
  );
}

export function concepts(session: Session, query?: string): Promise<void> {
  return perform(session, { operation: 'list_concepts', input: { query } }, ({ result }) => {
    const entries = (result as ReturnType<typeof describeConcept>[]).map((concept) => {
      const { title, coreInsight, domain, tags, sourceUrl, sourceTitle, taskId } = concept;
      const facts = [domain, tags.join(', '), sourceUrl ?? sourceTitle, taskId].filter(Boolean).join(' · ');
      return [title, coreInsight, facts].filter(Boolean).join('\n  ');
    });
    return (
      entries.join('\n\n') ||
      (query ? 'No concept matches.' : 'No concepts yet. `codde chat` is where they begin.')
    );
  });
}

export function tasks(session: Session): Promise<void> {
  return perform(session, { operation: 'list_tasks' }, ({ result }) => {
    const lines = (result as ReturnType<typeof describeTask>[]).map(
      ({ id, kind, stage, title }) => `${id}  ${kind}  ${stage.padEnd(7)}  ${title}`,
    );
    return lines.join('\n') || 'No tasks yet. `codde chat` starts one.';
  });
}

function listOperations(session: Session): void {
  const all = catalog.operations.map(({ name, description, input }) => ({
    name,
    description,
    input: z.toJSONSchema(input, { io: 'input' }),
  }));
  const width = Math.max(...all.map(({ name }) => name.length));
  const lines = all.map(({ name, description, input }) => {
    const fields = Object.keys(input.properties ?? {}).map((key) =>
      input.required?.includes(key) ? key : `${key}?`,
    );
    return `${name.padEnd(width)}  ${description}${fields.length > 0 ? ` {${fields.join(', ')}}` : ''}`;
  });
  session.report(all, lines.join('\n'));
}

function parseObject(json: string): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(json));
  } catch (error) {
    const why = error instanceof SyntaxError ? ` (${messageOf(error)})` : '';
    throw new UserError(
      `The input is not a JSON object${why}. Write it like '{"title": "…"}', in single quotes.`,
    );
  }
}

export async function run(session: Session, operation?: string, json = '{}', task?: string): Promise<void> {
  if (!operation) return listOperations(session);
  const input = parseObject(json);
  // Opening the database takes a moment, and a mistake need not wait for it.
  parseInput(catalog.operation(operation), input);
  await perform(session, { operation, input, task }, ({ card, result }) =>
    card ? renderCard(card, plain) : JSON.stringify(result ?? null, null, 2),
  );
}
