import { once } from 'node:events';
import { mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { createConnection, type Server, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';

/** The system cuts longer socket paths short without a word. */
const MAX_PATH_BYTES = 100;
const isWindows = process.platform === 'win32';

/** Listens on a local socket that shows as a file at `path`. The file's name must be unique on the machine. */
export async function listenAt(server: Server, path: string): Promise<void> {
  await withAddress(path, (address) => once(server.listen(address), 'listening'));
  if (isWindows) await writeFile(path, '');
}

export function connectTo(path: string): Promise<Socket> {
  return withAddress(path, async (address) => {
    const socket = createConnection(address);
    // Every error is followed by `close`, which is what callers act on.
    socket.on('error', () => {});
    await once(socket, 'connect');
    return socket;
  });
}

async function withAddress<Value>(path: string, use: (address: string) => Promise<Value>): Promise<Value> {
  if (isWindows) return use(`\\\\.\\pipe\\codde-${basename(path)}`);
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return use(path);

  // Not TMPDIR, which may be as deep as the path itself.
  const shortcut = await mkdtemp('/tmp/codde-');
  try {
    await symlink(dirname(path), join(shortcut, 'to'));
    return await use(join(shortcut, 'to', basename(path)));
  } finally {
    await rm(shortcut, { recursive: true });
  }
}
