import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import type { SettingName } from '../core/check.ts';
import { type Config, parseConfig, settingsSchema } from '../core/config.ts';
import { messageOf, UserError } from '../core/errors.ts';

export type Values = Record<string, string | undefined>;

export interface EnvFile {
  path: string;
  values: Values;
  /** Why it cannot be read. */
  problem?: string;
}

export interface Sources {
  env: Values;
  /** `.env` in the working folder. */
  near: EnvFile;
  home: EnvFile;
  /** What counts: the environment comes first, then `near`, then `home`. */
  values: Values;
}

export interface Problem {
  setting: SettingName;
  message: string;
}

/** Windows editors and shells save UTF-16 or a code page. `encode` gives the same bytes back. */
export function decode(bytes: Buffer): { text: string; encode(text: string): Buffer } {
  const mark = bytes.subarray(0, 2).toString('hex');
  if (mark === 'feff') {
    const text = new TextDecoder('utf-16be', { ignoreBOM: true }).decode(bytes);
    return { text, encode: (changed) => Buffer.from(changed, 'utf16le').swap16() };
  }
  const narrow = isUtf8(bytes) ? 'utf8' : 'latin1';
  const encoding = mark === 'fffe' ? 'utf16le' : narrow;
  return { text: bytes.toString(encoding), encode: (changed) => Buffer.from(changed, encoding) };
}

/** Empty where there is no such file. */
export function readEnvBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    // A folder of that name is a Python environment.
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes((error as NodeJS.ErrnoException).code ?? ''))
      return Buffer.alloc(0);
    throw new UserError(`Cannot read ${path} (${messageOf(error)}). Make it readable, or move it away.`);
  }
}

function readEnvFile(folder: string): EnvFile {
  const path = join(folder, '.env');
  try {
    return { path, values: parse(decode(readEnvBytes(path)).text) };
  } catch (error) {
    return { path, values: {}, problem: messageOf(error) };
  }
}

const filled = (values: Values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value?.trim()));

export function readSources(env: Values, folder: string): Sources {
  const near = readEnvFile(folder);
  const given = { ...filled(near.values), ...env };
  const { CODDE_HOME } = parseConfig({ CODDE_HOME: given.CODDE_HOME });
  const home = readEnvFile(CODDE_HOME);
  return { env, near, home, values: { ...home.values, ...given, CODDE_HOME } };
}

export function loadConfig(env: Values = process.env, folder = process.cwd()): Config {
  const { near, home, values } = readSources(env, folder);
  const problem = near.problem ?? home.problem;
  if (problem) throw new UserError(problem);
  return parseConfig(values);
}

/** Where the value that counts comes from. */
export function originOf({ env, near, home }: Sources, setting: SettingName): string {
  if (env[setting] !== undefined) return 'the environment';
  return near.values[setting]?.trim() ? near.path : home.path;
}

/** For the commands that mend settings: an invalid one is listed, and has its default in `config`. */
export function parseLeniently(values: Values): { config: Config; problems: Problem[] } {
  const valid: Values = {};
  const problems: Problem[] = [];
  // One at a time, in the schema's order, where a setting comes after those that it needs.
  for (const setting of settingsSchema.keyof().options) {
    if (!values[setting]?.trim()) continue;
    try {
      parseConfig({ ...valid, [setting]: values[setting] });
      valid[setting] = values[setting];
    } catch (error) {
      const message = messageOf(error).replace(' Correct it in .env or the environment.', '');
      const followsFromAnother = problems.some((problem) => message.includes(problem.setting));
      if (!followsFromAnother) problems.push({ setting, message });
    }
  }
  return { config: parseConfig(valid), problems };
}
