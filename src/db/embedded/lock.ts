// The lock is the folder `lock/held`, with the holder's listening socket inside.
// - To take it, rename a folder that already has your socket in it. That works only while `held` is empty or absent.
// - The system closes a dead process's socket, so a refused connection proves death, with no pid and no time-out.
// - Socket names are never reused, so removing a dead one cannot remove a live one, however late it is done.
import { randomBytes } from 'node:crypto';
import { chmod, mkdir, readdir, rename, rm, rmdir } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { connectTo, listenAt } from './socket.ts';

export interface Lock {
  /** Hands over every process that connects, including those that already have. */
  accept(serve: (socket: Socket) => void): void;
  release(): Promise<void>;
}

const DEAD = ['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'];
const LEAVING = ['ECONNRESET'];
const TAKEN = ['ENOTEMPTY', 'EEXIST', ...(process.platform === 'win32' ? ['EPERM'] : [])];

/** Takes the lock of `home`, or else connects to the live process that has it. */
export async function lockOrConnect(home: string): Promise<{ lock: Lock } | { socket: Socket }> {
  const folder = join(home, 'lock');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // This is what keeps other users from the socket, also in a home that was copied or made by hand.
  await chmod(folder, 0o700);
  for (;;) {
    const socket = await connectToHolder(join(folder, 'held'));
    if (socket) return { socket };
    const lock = await claim(folder);
    if (lock) return { lock };
  }
}

async function connectToHolder(held: string): Promise<Socket | undefined> {
  for (const name of (await readdir(held).catch(ignore(['ENOENT']))) ?? []) {
    const path = join(held, name);
    try {
      return await connectTo(path);
    } catch (error) {
      if (LEAVING.includes(codeOf(error))) return undefined;
      if (!DEAD.includes(codeOf(error))) throw error;
      await rm(path, { force: true });
    }
  }
  // Windows cannot rename onto an empty folder.
  await rmdir(held).catch(ignore(['ENOENT', ...TAKEN]));
  return undefined;
}

async function claim(folder: string): Promise<Lock | undefined> {
  const name = randomBytes(8).toString('hex');
  const draft = join(folder, name);
  const held = join(folder, 'held');
  const early: Socket[] = [];
  let serve = (socket: Socket): void => void early.push(socket);
  const server = createServer((socket) => serve(socket.on('error', () => {})));

  await mkdir(draft);
  try {
    await listenAt(server, join(draft, name));
    await rename(draft, held);
  } catch (error) {
    server.close();
    await rm(draft, { recursive: true, force: true });
    return ignore(TAKEN)(error);
  }
  return {
    accept(handler) {
      serve = handler;
      for (const socket of early.splice(0)) handler(socket);
    },
    async release() {
      server.close();
      await rm(join(held, name), { force: true });
    },
  };
}

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? '';

const ignore = (codes: string[]) => (error: unknown) => {
  if (!codes.includes(codeOf(error))) throw error;
  return undefined;
};
