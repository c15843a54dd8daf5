import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { type Config, parseConfig } from '../core/config.ts';
import { messageOf, UserError } from '../core/errors.ts';

/** Windows editors and shells save UTF-16, or put a byte order mark first. */
function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  return new TextDecoder({ fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8').decode(bytes);
}

function readEnvFile(path: string): Record<string, string> {
  try {
    return parse(decode(readFileSync(path)));
  } catch (error) {
    // A folder of that name is a Python environment.
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return {};
    throw new UserError(`Cannot read ${path} (${messageOf(error)}). Make it readable, or move it away.`);
  }
}

const filled = (values: Record<string, string | undefined>) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value?.trim()));

/** The environment comes first, then `.env` in the working folder, then `.env` in codde's home. */
export function loadConfig(env = process.env, folder = process.cwd()): Config {
  const near = { ...filled(readEnvFile(join(folder, '.env'))), ...env };
  const { CODDE_HOME } = parseConfig({ CODDE_HOME: near.CODDE_HOME });
  return parseConfig({ ...readEnvFile(join(CODDE_HOME, '.env')), ...near, CODDE_HOME });
}
