import type { Changes, Check, Examine, Guide, SettingName } from '../../core/check.ts';
import { examineSafely, type Limits } from '../doctor/examine.ts';
import { renderChecks } from '../doctor/render.ts';
import type { Prompts } from './prompts.ts';
import type { Store } from './store.ts';

export type FullGuide = ReturnType<typeof createGuide>;

/** People paste the whole line of a `.env` or a header, too. */
export function bareSecret(pasted: string): string {
  return pasted
    .replace(/[\u200b-\u200d\u2060\ufeff]/g, '')
    .replace(/^(export\s+)?[A-Z_]+_(KEY|TOKEN)\s*=\s*/, '')
    .replace(/^["'`“‘<](.*)["'`”’>]$/, '$1')
    .replace(/^(Bot|Bearer)\s+/i, '')
    .trim();
}

export const overrideWarning = (names: string[]) =>
  `! The environment overrides what was saved. Unset ${names.join(' and ')} there before you start codde.`;

/** Asking, checking and saving, for every part of the set-up. */
export function createGuide(
  prompts: Prompts,
  store: Store,
  options: { timeoutMs?: number; columns?: number },
) {
  const { say } = prompts;
  const limits: Limits = { stopping: prompts.stopping, timeoutMs: options.timeoutMs };
  const config = (changes?: Changes) => store.read(changes).config;
  const examineWith = (examine: Examine, changes?: Changes) =>
    examineSafely('check', examine, config(changes), limits);
  const allPass = (checks: Check[]) => checks.every(({ ok }) => ok);
  const show = (checks: Check[]) => say(renderChecks(checks, options.columns));

  function save(changes: Changes): void {
    const written = store.save(changes);
    if (written.length > 0) say(`Saved in ${written.join(' and ')}`);
    const overridden = store.overridden().filter((name) => name in changes);
    if (overridden.length > 0) say(overrideWarning(overridden));
  }

  /** `along` is checked and saved together with the secret. */
  async function obtain(setting: SettingName, label: string, examine: Examine, along: Changes = {}) {
    const works = Boolean(config()[setting]) && allPass(await examineWith(examine, along));
    for (;;) {
      const prompt = `${label} (hidden; Enter ${works ? 'keeps the present one' : 'skips'}):`;
      const secret = bareSecret(await prompts.ask(prompt, { hidden: true }));
      if (!secret) {
        if (works) save(along);
        return works;
      }
      const changes = { ...along, [setting]: secret };
      const checks = await examineWith(examine, changes);
      if (allPass(checks)) {
        save(changes);
        return true;
      }
      show(checks);
    }
  }

  const forPlatforms = {
    config,
    say,
    obtain,
    pause: async (prompt) => void (await prompts.ask(prompt, { hidden: true })),
  } satisfies Guide;

  return {
    ...forPlatforms,
    prompts,
    limits,
    save,
    isRemote: ['SSH_CONNECTION', 'SSH_TTY'].some((name) => store.sources().env[name]),
    /** Shows the findings, and tells whether all passed. */
    async check(examine: Examine): Promise<boolean> {
      const checks = await examineWith(examine);
      show(checks);
      return allPass(checks);
    },
  };
}
