import type { Examine } from '../src/core/check.ts';
import { parseConfig } from '../src/core/config.ts';

/** The details of what `examine` finds with these settings, by the name of each check. */
export async function findings(examine: Examine, env: Record<string, string>, signal?: AbortSignal) {
  const checks = await examine(parseConfig(env), signal ?? new AbortController().signal);
  const detailsOf = (some: typeof checks) =>
    Object.fromEntries(some.map(({ name, detail }) => [name, detail]));
  return { all: detailsOf(checks), failures: detailsOf(checks.filter(({ ok }) => !ok)) };
}
