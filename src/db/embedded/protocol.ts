import type { Socket } from 'node:net';
import { deserialize, serialize } from 'node:v8';
import type { Role } from '../driver.ts';
import { readMigrations } from '../migrations.ts';
import type { Reply } from './calls.ts';
import type { Notification, Statement } from './link.ts';

/** Raise it when a message changes. `hello` and `welcome` must stay as they are, so that releases can tell. */
const PROTOCOL_VERSION = 1;

/** Only processes of one edition share a folder, so that none migrates the schema from under another. */
export const EDITION = `${PROTOCOL_VERSION}/${readMigrations().at(-1)?.name}`;

export type Request =
  { type: 'run'; statement: Statement; session?: number } | { type: 'reserve'; session: number };

export type GuestMessage =
  { type: 'hello'; role: Role } | (Request & { id: number }) | { type: 'release'; session: number };

export type HolderMessage =
  | { type: 'welcome'; role: Role; edition: string; pid: number }
  | Reply
  | { type: 'notification'; notification: Notification }
  /** Every request that has no reply by now was never started. */
  | { type: 'goodbye'; botIsComing: boolean };

const LENGTH_BYTES = 4;

/** Sends and receives messages, each as its length and then V8's serialisation, which keeps bytes and dates. */
export function openChannel<Incoming, Outgoing>(
  socket: Socket,
  receive: (message: Incoming) => void,
): (message: Outgoing) => void {
  let chunks: Buffer[] = [];
  let buffered = 0;
  let length: number | undefined;

  function take(count: number): Buffer {
    const all = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
    buffered -= count;
    chunks = buffered > 0 ? [all.subarray(count)] : [];
    return all.subarray(0, count);
  }

  socket.on('data', (chunk) => {
    chunks.push(chunk);
    buffered += chunk.length;
    try {
      while (buffered >= (length ?? LENGTH_BYTES)) {
        if (length === undefined) {
          length = take(LENGTH_BYTES).readUInt32BE();
        } else {
          const body = take(length);
          length = undefined;
          receive(deserialize(body));
        }
      }
    } catch {
      socket.destroy();
    }
  });

  return (message) => {
    if (!socket.writable) return;
    const body = serialize(message);
    const head = Buffer.alloc(LENGTH_BYTES);
    head.writeUInt32BE(body.length);
    socket.cork();
    socket.write(head);
    socket.write(body);
    socket.uncork();
  };
}
