import { createHash } from 'node:crypto';
import { UserError } from '../../core/errors.ts';
import {
  FORMAT,
  FORMAT_VERSION,
  type Header,
  headerSchema,
  type Row,
  rowSchema,
  type TableHeading,
  tableSchema,
  trailerSchema,
} from './format.ts';
import { readLines } from './lines.ts';

const MAX_HEADER_LENGTH = 1024 * 1024;

export type Entry = { header: Header } | { heading: TableHeading } | { row: Row };

/** Reads a backup through, and throws unless it is whole and unchanged. */
export async function verifyBackup(path: string): Promise<{ header: Header; rows: number }> {
  let header: Header | undefined;
  let rows = 0;
  for await (const entry of readBackup(path)) {
    if ('header' in entry) header = entry.header;
    if ('row' in entry) rows++;
  }
  if (!header) throw notABackup(path);
  return { header, rows };
}

export async function startsLikeBackup(path: string): Promise<boolean> {
  const entries = readBackup(path);
  const first = await entries.next().catch(() => undefined);
  await entries.return(undefined);
  return first !== undefined;
}

/** The checksum comes last, so nothing read from here may be kept unless the loop ends without an error. */
export async function* readBackup(path: string): AsyncGenerator<Entry> {
  try {
    yield* parseLines(readLines(path, MAX_HEADER_LENGTH), path);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    if (code === 'ENOENT') throw new UserError(`There is no file at ${path}.`);
    if (code === 'EISDIR') throw new UserError(`${path} is a folder. Name a backup file inside it.`);
    if (code.startsWith('Z_')) throw damaged(path, `it cannot be unpacked (${message})`);
    throw new UserError(`Cannot read ${path}: ${message}`);
  }
}

async function* parseLines(lines: AsyncIterable<string>, path: string): AsyncGenerator<Entry> {
  const hash = createHash('sha256');
  let number = 0;
  let rows = 0;
  let width: number | undefined;
  let isComplete = false;

  for await (const line of lines) {
    number++;
    if (isComplete) throw damaged(path, 'it goes on after its checksum');
    const value = parseJson(line);
    if (number === 1) {
      yield { header: parseHeader(value, path) };
    } else if (Array.isArray(value)) {
      const row = rowSchema.safeParse(value).data;
      if (!row || row.length !== width) throw damaged(path, `line ${number} does not fit its table`);
      rows++;
      yield { row };
    } else {
      const heading = tableSchema.safeParse(value).data;
      const trailer = trailerSchema.safeParse(value).data;
      if (heading) {
        width = heading.columns.length;
        yield { heading };
      } else if (!trailer) {
        throw damaged(path, `line ${number} is cut short or was changed`);
      } else if (trailer.rows !== rows || trailer.sha256 !== hash.copy().digest('hex')) {
        throw damaged(path, 'its checksum does not match, so it was changed after it was taken');
      } else {
        isComplete = true;
      }
    }
    hash.update(line).update('\n');
  }
  if (number === 0) throw notABackup(path);
  if (!isComplete) throw damaged(path, 'it is cut short');
}

function parseHeader(value: unknown, path: string): Header {
  const { format, version } = Object(value);
  if (format !== FORMAT) throw notABackup(path);
  if (version > FORMAT_VERSION) throw tooNew(path, `format ${version}`);
  const header = headerSchema.safeParse(value).data;
  if (!header) throw damaged(path, 'its first line was changed');
  return header;
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

const notABackup = (path: string) =>
  new UserError(`${path} is not a codde backup. Choose a file that \`codde backup\` wrote, as it wrote it.`);

export const damaged = (path: string, how: string) =>
  new UserError(`The backup ${path} is damaged: ${how}. Use another copy.`);

export const tooNew = (path: string, sign: string) =>
  new UserError(`The backup ${path} is from a newer codde (${sign}). Update codde to restore it.`);
