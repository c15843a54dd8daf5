import { constants } from 'node:fs';
import { access, readdir, stat } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { attempt, type Check, failed, passed, type Verdict } from '../../core/check.ts';
import { messageOf } from '../../core/errors.ts';
import { EDITION, type GuestMessage, type HolderMessage, openChannel } from './protocol.ts';
import { connectTo } from './socket.ts';

type Welcome = Extract<HolderMessage, { type: 'welcome' }>;

const HOLDERS = { bot: 'the bot', resident: 'a chat or a worker', command: 'a command' };
const NOBODY_THERE = ['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK'];

function unlessAbsent(error: NodeJS.ErrnoException): undefined {
  if (!NOBODY_THERE.includes(error.code ?? '')) throw error;
}

/** Whether the folder exists. Rejects if it cannot be written to, or could not be made. */
async function requireWritable(folder: string): Promise<boolean> {
  const found = await stat(folder).catch(unlessAbsent);
  if (found && !found.isDirectory()) throw new Error(`${folder} is a file`);
  if (found) await access(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  else if (dirname(folder) !== folder) await requireWritable(dirname(folder));
  return Boolean(found);
}

/** Nothing if the holder leaves first. */
function greet(socket: Socket, signal: AbortSignal): Promise<Welcome | undefined> {
  signal.addEventListener('abort', () => socket.destroy(), { once: true });
  return new Promise<Welcome | undefined>((resolve) => {
    const send = openChannel<HolderMessage, GuestMessage>(socket, (message) =>
      resolve(message.type === 'welcome' ? message : undefined),
    );
    socket.on('close', () => resolve(undefined));
    send({ type: 'hello', role: 'command' });
  }).finally(() => socket.destroy());
}

/** Looks at the lock without taking it, and leaves a dead holder's socket for the next start to clear. */
async function findHolder(home: string, signal: AbortSignal): Promise<Welcome | undefined> {
  const held = join(home, 'lock', 'held');
  for (const name of (await readdir(held).catch(unlessAbsent)) ?? []) {
    const socket = await connectTo(join(held, name)).catch(unlessAbsent);
    if (socket) return greet(socket, signal);
  }
  return undefined;
}

async function judge(home: string, holdsDatabase: boolean, signal: AbortSignal): Promise<Verdict> {
  if (!(await requireWritable(home))) return passed(`${home} will be made at the first start.`);
  if (!holdsDatabase) return passed(`${home} can be written to.`);
  await Promise.all(['database', 'lock'].map((name) => requireWritable(join(home, name))));
  const holder = await findHolder(home, signal);
  if (!holder) return passed(`${home} can be written to, and no process holds it.`);
  return holder.edition === EDITION
    ? passed(
        `${home} is held by ${HOLDERS[holder.role]} (process ${holder.pid}), which serves other commands.`,
      )
    : failed(`${home} is locked by another release of codde (process ${holder.pid}). Stop or restart it.`);
}

export function examineFolder(
  home: string,
  { holdsDatabase }: { holdsDatabase: boolean },
  signal: AbortSignal,
): Promise<Check[]> {
  return attempt(
    'data folder',
    signal,
    () => judge(home, holdsDatabase, signal),
    (error) =>
      signal.aborted
        ? `${home} is locked by a codde that does not answer. If it is suspended, as by Ctrl-Z, resume or stop it.`
        : `Cannot use ${home} (${messageOf(error)}). Set CODDE_HOME to a folder of your own on a local disk.`,
  );
}
