import { statSync } from 'node:fs';
import { type Check, failed, passed, warned } from '../../core/check.ts';
import { secretsOf } from '../../core/config.ts';
import { type EnvFile, originOf, type Problem, parseLeniently, type Sources } from '../settings.ts';

function leaksSecrets({ path, values }: EnvFile): boolean {
  if (process.platform === 'win32' || secretsOf(parseLeniently(values).config).length === 0) return false;
  return ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o044) !== 0;
}

export function examineSettings(sources: Sources, problems: Problem[]): Check[] {
  const { near, home } = sources;
  const files = near.path === home.path ? [near] : [near, home];
  const faults = [
    ...files.flatMap(({ problem }) => problem ?? []),
    ...problems.map(({ setting, message }) => `${message} Correct it in ${originOf(sources, setting)}.`),
  ];
  if (faults.length > 0) return [{ name: 'settings', ...failed(faults.join(' ')) }];

  const used = files.filter(({ values }) => Object.keys(values).length > 0);
  const open = used.filter(leaksSecrets).map(({ path }) => path);
  const origins = ['the environment', ...used.map(({ path }) => path)].join(', then ');
  const verdict =
    open.length > 0
      ? warned(`Valid, but other users can read the secrets. Run: chmod 600 ${open.join(' ')}`)
      : passed(`Valid. They come from ${origins}.`);
  return [{ name: 'settings', ...verdict }];
}
