import { localFile } from '../bot/terminal/files.ts';
import { printable } from '../bot/terminal/markdown.ts';
import { UserError } from '../core/errors.ts';
import type { Reader, Reading } from '../core/reading.ts';
import { parseLink } from '../services/links/index.ts';
import { createReader } from '../services/reading/index.ts';
import type { Session } from './session.ts';

async function readTarget(reader: Reader, target: string, signal: AbortSignal): Promise<Reading> {
  const file = await localFile(target);
  if (file) return reader.readFile({ name: file.name, bytes: await file.download() }, signal);
  const link = parseLink(target);
  if (!link)
    throw new UserError(`${target} is not a file, a link, an arXiv id or a DOI. Check how it is spelt.`);
  return reader.readLink(link, signal);
}

export async function read(session: Session, target: string): Promise<void> {
  const reader = createReader(session);
  const reading = await readTarget(reader, target, session.stopping).finally(reader.close);
  const { title, text, coverage, reason, pageCount, passages } = reading;
  if (coverage === 'none') throw new UserError(`Could not read ${target}: ${reason}.`);
  if (reason)
    session.tell(`${coverage === 'abstract' ? 'Read the abstract only' : 'Read only in part'}: ${reason}.`);
  session.report({ title, text, coverage, reason, pageCount, passages }, printable(`${title}\n\n${text}`));
}
