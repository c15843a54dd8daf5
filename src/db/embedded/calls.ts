import { messageOf, UserError } from '../../core/errors.ts';

type Failure = { message: string; name?: string } & Record<string, string | undefined>;

export type Reply = { type: 'reply'; id: number } & ({ value: unknown } | { failure: Failure });

/** Calls to a thread or another process that await their replies. */
export function trackCalls<Request extends object>(send: (message: Request & { id: number }) => void) {
  const waiting = new Map<
    number,
    { request: Request; resolve(value: unknown): void; reject(error: Error): void }
  >();
  let lastId = 0;
  let ended: Error | undefined;

  return {
    call<Value>(request: Request): Promise<Value> {
      return new Promise((resolve, reject) => {
        if (ended) throw ended;
        const id = ++lastId;
        send({ ...request, id });
        waiting.set(id, { request, resolve, reject });
      });
    },
    settle(reply: Reply): void {
      const call = waiting.get(reply.id);
      waiting.delete(reply.id);
      if ('failure' in reply) call?.reject(toError(reply.failure));
      else call?.resolve(reply.value);
    },
    /** Fails the calls that wait, and every later one. */
    end(errorFor: (request: Request) => Error, later: Error): void {
      ended ??= later;
      for (const { request, reject } of waiting.values()) reject(errorFor(request));
      waiting.clear();
    },
  };
}

/** Copying an error between threads loses its fields, such as PostgreSQL's `code`, so they travel as data. */
export function failedReply(id: number, error: unknown): Reply {
  const fields = Object.entries(Object(error)).filter(([, value]) => typeof value === 'string');
  return { type: 'reply', id, failure: { ...Object.fromEntries(fields), message: messageOf(error) } };
}

function toError({ message, name, ...fields }: Failure): Error {
  return Object.assign(name === 'UserError' ? new UserError(message) : new Error(message), fields);
}
