import { originOf } from '../settings.ts';
import type { FullGuide } from './guide.ts';
import type { Store } from './store.ts';

/** Offers to mend each invalid setting, since codde does not start with one. */
export async function repairSettings(guide: FullGuide, store: Store): Promise<void> {
  const { near, home } = store.sources();
  for (const problem of new Set([near.problem, home.problem])) if (problem) guide.say(`\n✗ ${problem}`);
  for (const { setting, message } of store.read().problems) {
    guide.say(`\n✗ ${message} It is set in ${originOf(store.sources(), setting)}.`);
    // An address may hold a password.
    const hidden = setting.endsWith('_URL');
    for (;;) {
      const prompt = `New value (${hidden ? 'hidden; ' : ''}- switches it off; Enter skips):`;
      const answer = await guide.prompts.ask(prompt, { hidden });
      if (!answer) break;
      const changes = { [setting]: answer === '-' ? null : answer };
      const problem = store.read(changes).problems.find((other) => other.setting === setting);
      if (!problem) {
        guide.save(changes);
        break;
      }
      guide.say(`✗ ${problem.message}`);
    }
  }
}
