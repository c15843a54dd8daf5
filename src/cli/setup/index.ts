import { UserError } from '../../core/errors.ts';
import { chats, model, obstacleTo, type Subject } from '../doctor/subjects.ts';
import type { Session } from '../session.ts';
import type { Values } from '../settings.ts';
import { createGuide, type FullGuide, overrideWarning } from './guide.ts';
import { type Input, type Output, openPrompts } from './prompts.ts';
import { repairSettings } from './repair.ts';
import { openStore, type Store } from './store.ts';

interface Part extends Subject {
  label: string;
  /** `setUp` tells whether there is now something to check. */
  loadSetUp(): Promise<{ setUp(guide: FullGuide): Promise<boolean> }>;
}

type State = 'works' | 'needs attention' | 'not set up';

const modelPart: Part = { ...model, label: 'Model', loadSetUp: () => import('./model.ts') };
const PARTS: Part[] = [modelPart, ...chats];

async function walkThrough(part: Part, guide: FullGuide, store: Store): Promise<State> {
  const { confirm } = guide.prompts;
  guide.say(`\n── ${part.label} ──`);
  const obstacle = obstacleTo(part, store.read().problems);
  if (obstacle) {
    guide.say(`Skipped, because ${obstacle} is invalid.`);
    return 'needs attention';
  }
  const check = async () => guide.check((await part.loadDoctor()).examine);

  let state: State = 'not set up';
  if (part.isConfigured(guide.config())) {
    state = (await check()) ? 'works' : 'needs attention';
    if (!(await confirm(state === 'works' ? 'Change it?' : 'Set it up again?'))) return state;
  } else if (part !== modelPart && !(await confirm(`Set up ${part.label}?`))) return state;

  const { setUp } = await part.loadSetUp();
  if (!(await setUp(guide))) return state;
  while (!(await check())) {
    if (!(await confirm('Once that is mended: check again?'))) return 'needs attention';
  }
  return 'works';
}

export async function runSetUp(options: {
  env: Values;
  folder: string;
  input: Input;
  output: Output;
  stopping: AbortSignal;
  /** The name of one part, to leave the others alone. */
  only?: string;
  timeoutMs?: number;
}) {
  const { env, folder, input, output, stopping, only, timeoutMs } = options;
  const parts = PARTS.filter(({ name }) => !only || name === only.toLowerCase());
  if (parts.length === 0) {
    const names = PARTS.map(({ name }) => name).join(', ');
    throw new UserError(`Set-up has no such part. Name one of ${names}, or none for all.`);
  }
  const store = openStore(env, folder);
  const prompts = openPrompts(input, output, stopping);
  const guide = createGuide(prompts, store, { timeoutMs, columns: output.columns });
  try {
    guide.say(`Each answer is checked, then saved in ${store.path}`);
    guide.say('Everything is optional: Enter skips a question, and Ctrl-C leaves.');
    await repairSettings(guide, store);
    const states: Record<string, State> = {};
    for (const part of parts) states[part.name] = await walkThrough(part, guide, store);

    guide.say(`\n${parts.map(({ name, label }) => `${label}: ${states[name]}.`).join(' ')}`);
    const overridden = store.overridden();
    if (overridden.length > 0) guide.say(overrideWarning(overridden));
    const invalid = store.read().problems.map(({ setting }) => setting);
    const start = env.npm_lifecycle_event === 'setup' ? 'npm start' : 'codde start';
    guide.say(
      invalid.length > 0
        ? `codde cannot start until you correct ${invalid.join(' and ')}.`
        : `Next, run \`${start}\`, or restart codde if it is running.`,
    );
    return { path: store.path, saved: store.saved(), overridden, invalid, parts: states };
  } finally {
    prompts.close();
  }
}

export async function setup({ json, report, stopping }: Session, only?: string): Promise<void> {
  const { env, stdin, stdout, stderr } = process;
  const output = json ? stderr : stdout;
  report(await runSetUp({ env, folder: process.cwd(), input: stdin, output, stopping, only }));
}
