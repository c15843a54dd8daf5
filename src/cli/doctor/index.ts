import { type Check, type Examine, failed, passed, warned } from '../../core/check.ts';
import type { Config } from '../../core/config.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import type { Session } from '../session.ts';
import { type Problem, parseLeniently, readSources, type Values } from '../settings.ts';
import { examineSafely, type Limits } from './examine.ts';
import { renderChecks } from './render.ts';
import { examineSettings } from './settings.ts';
import { chats, model, obstacleTo, type Subject, storage } from './subjects.ts';

async function examinationOf(subject: Subject, config: Config, problems: Problem[]): Promise<Examine> {
  const { name, absent = 'Not set up.' } = subject;
  const obstacle = obstacleTo(subject, problems);
  if (obstacle) return async () => [{ name, ...warned(`Not checked, because ${obstacle} is invalid.`) }];
  if (!subject.isConfigured(config))
    return async () => [{ name, ...passed(`${absent} To add it, run \`codde setup ${name}\`.`) }];
  return subject.loadDoctor().then(
    ({ examine }) => examine,
    (error) => async () => [
      { name, ...failed(`Cannot load it (${messageOf(error)}). Install codde again.`) },
    ],
  );
}

export async function runChecks(options: Limits & { env: Values; folder: string }): Promise<Check[]> {
  const sources = readSources(options.env, options.folder);
  const { config, problems } = parseLeniently(sources.values);
  // Loading blocks the thread, so no clock starts until all are loaded.
  const loaded = await Promise.all(
    [storage, model, ...chats].map(async (subject) => ({
      name: subject.name,
      examine: await examinationOf(subject, config, problems),
    })),
  );
  const found = await Promise.all(
    loaded.map(({ name, examine }) => examineSafely(name, examine, config, options)),
  );
  return [...examineSettings(sources, problems), ...found.flat()];
}

export async function doctor({ report, stopping }: Session): Promise<void> {
  const checks = await runChecks({ env: process.env, folder: process.cwd(), stopping });
  const failures = checks.filter(({ ok }) => !ok).map(({ name }) => name);
  report(
    { ok: failures.length === 0, checks: checks.map(({ name, ok, detail }) => ({ name, ok, detail })) },
    renderChecks(checks, process.stdout.columns),
  );
  if (failures.length > 0) {
    throw new UserError(
      `${plural(failures.length, 'check')} failed: ${failures.join(', ')}. Each names its fix.`,
    );
  }
}
