import { z } from 'zod';
import type { Feature } from '../../core/feature.ts';
import { defineOperation, type Operation } from '../../core/operation.ts';

const INTRODUCTION = `Send me a link, an arXiv id, a DOI, a file or a topic, and explain it in your own words. I ask about the gaps. When it holds together, react ✅ or say “let's save this”: I keep your insight and check it against the source.`;

const NO_MODEL = {
  name: 'No model is set up',
  value:
    'Spark works without one, by simple rules. For a real dialogue, set `OPENROUTER_API_KEY`, or `LLM_BASE_URL` for a local server, in `.env` and start codde again.',
};

/** Explains the commands of the given features, in their order. */
export function helpFeature(features: Feature[]): Feature {
  const help: Operation = defineOperation({
    name: 'help',
    description: 'Show what I can do',
    command: { name: 'help' },
    impersonal: true,
    input: z.object({}),
    async run(ctx) {
      const operations = [...features.flatMap((feature) => feature.operations ?? []), help];
      const commands = operations.flatMap(({ command, description }) =>
        command
          ? [{ usage: `/${command.name}${command.text ? ` [${command.text.name}]` : ''}`, description }]
          : [],
      );
      const list = commands.map(({ usage, description }) => `\`${usage}\` ${description}`).join('\n');
      const fields = [{ name: 'Commands', value: list }, ...(ctx.hasModel ? [] : [NO_MODEL])];
      const note = 'Every command also works as a message that begins with !, such as !tasks.';
      return { result: commands, card: { title: 'codde', body: INTRODUCTION, fields, note } };
    },
  });
  return { operations: [help] };
}
