import { z } from 'zod';
import type { Feature } from '../../core/feature.ts';
import { defineOperation, type Operation } from '../../core/operation.ts';

const INTRODUCTION =
  'Send me a link, a file or a topic, and explain it. I ask about the gaps. React ✅ to keep your insight.';
const NO_MODEL = 'No model is set up, so I work by simple rules. `codde setup` adds one.';

/** Explains the commands of the given features, in their order. The first card fits a phone's screen. */
export function helpFeature(features: Feature[]): Feature {
  const help: Operation = defineOperation({
    name: 'help',
    description: 'Show what I can do',
    command: { name: 'help' },
    impersonal: true,
    input: z.object({ all: z.boolean().default(false).describe('Show every command on the card') }),
    async run(ctx, { all }) {
      const operations = [...features.flatMap((feature) => feature.operations ?? []), help];
      const commands = operations.flatMap(({ command, description }) => {
        if (!command) return [];
        const usage = `/${command.name}${command.text ? ` [${command.text.name}]` : ''}`;
        return { usage, description, leads: command.leads ?? false };
      });
      const list = commands
        .filter(({ leads }) => all || leads)
        .map(({ usage, description }) => `\`${usage}\` ${description}`)
        .join('\n');
      const card = all
        ? {
            title: 'All commands',
            body: list,
            note: 'Each also works as a message that begins with !, such as !tasks.',
          }
        : {
            title: 'codde',
            body: [INTRODUCTION, list, ...(ctx.hasModel ? [] : [NO_MODEL])].join('\n\n'),
            buttons: [{ label: 'All commands', operation: 'help', input: { all: true } }],
          };
      return { result: commands, card };
    },
  });
  return { operations: [help] };
}
