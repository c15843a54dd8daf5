import type { Changes } from '../../core/check.ts';
import { settingsSchema } from '../../core/config.ts';
import { parseLeniently, readSources, type Sources, type Values } from '../settings.ts';
import { updateEnvFile } from './env-file.ts';

/** Many other projects' files have these too, so they do not make a file ours. */
const COMMON_NAMES = ['DATABASE_URL', 'REDIS_URL'];

export type Store = ReturnType<typeof openStore>;

/** The working folder's file wins over the home's, so it is the one to write if it is codde's. */
function fileToWrite({ near, home }: Sources): string {
  const isOurs = (name: string) => name in settingsSchema.shape && !COMMON_NAMES.includes(name);
  return Object.keys(near.values).some(isOurs) ? near.path : home.path;
}

/** The settings while `codde setup` changes them. Files are read afresh, since the user may edit them meanwhile. */
export function openStore(env: Values, folder: string) {
  const sources = () => readSources(env, folder);
  const path = fileToWrite(sources());
  const saved: Changes = {};

  return {
    path,
    sources,
    saved: () => Object.entries(saved).flatMap(([name, value]) => (value === null ? [] : name)),

    /** As they would be with `changes`, and with the environment no longer in the way of what is saved. */
    read(changes: Changes = {}) {
      const masking = Object.entries(saved).filter(([name]) => name in env);
      const given = [...masking, ...Object.entries(changes)].map(([name, value]) => [name, value ?? '']);
      return parseLeniently({ ...sources().values, ...Object.fromEntries(given) });
    },

    /** Gives the files that were written. */
    save(changes: Changes): string[] {
      const { near, home } = sources();
      const files = near.path === home.path ? [near] : [near, home];
      const written = files.flatMap((file) => {
        const due = Object.entries(changes).filter(([name, value]) => {
          const isSetHere = Boolean(file.values[name]?.trim());
          if (value === null) return isSetHere;
          if (near.values[name]?.trim()) return file === near;
          return file.path === path;
        });
        if (due.length === 0) return [];
        updateEnvFile(file.path, Object.fromEntries(due));
        return file.path;
      });
      Object.assign(saved, changes);
      return written;
    },

    /** What was saved, but has another value in the environment. Even an empty one there counts. */
    overridden: () =>
      Object.entries(saved).flatMap(([name, value]) =>
        env[name] !== undefined && env[name].trim() !== (value ?? '') ? name : [],
      ),
  };
}
