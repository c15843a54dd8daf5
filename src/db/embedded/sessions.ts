import type { Result, Session, Statement } from './link.ts';

export const IDLE_LIMIT_S = 30;

const idleMessage =
  `The transaction was rolled back after keeping other queries waiting for ${IDLE_LIMIT_S} s while idle. ` +
  'Inside a transaction, await only its own queries: the outer db and the queues wait for it to end.';

/** Lets many callers take turns on one connection, in the order in which they asked. */
export function shareConnection(connection: {
  run(statement: Statement): Promise<Result>;
  /** Rolls back an open transaction. */
  reset(): Promise<unknown>;
}) {
  let lastTurn = Promise.resolve();
  let waiting = 0;

  /** Resolves with the function that ends the turn. */
  function takeTurn(): Promise<() => void> {
    const before = lastTurn;
    waiting++;
    return new Promise((begin) => {
      lastTurn = new Promise((end) => {
        void before.then(() => {
          waiting--;
          begin(end);
        });
      });
    });
  }

  async function reserve(): Promise<Session> {
    const endTurn = await takeTurn();
    let endedBecause: string | undefined;
    let running = 0;
    let idleSeconds = 0;

    // A session that waits on the queries behind it, or whose process is suspended, would stop everyone for good.
    const watchdog = setInterval(() => {
      idleSeconds = running === 0 && waiting > 0 ? idleSeconds + 1 : 0;
      if (idleSeconds >= IDLE_LIMIT_S) end(idleMessage);
    }, 1000);

    function end(reason: string) {
      if (endedBecause) return;
      endedBecause = reason;
      clearInterval(watchdog);
      connection.reset().then(endTurn, endTurn);
    }

    return {
      async run(statement) {
        if (endedBecause) throw new Error(endedBecause);
        running++;
        idleSeconds = 0;
        return connection.run(statement).finally(() => running--);
      },
      release: () => end('The transaction has already ended.'),
    };
  }

  return {
    reserve,
    async run(statement: Statement): Promise<Result> {
      const endTurn = await takeTurn();
      return connection.run(statement).finally(endTurn);
    },
    /** Waits for everyone who has asked so far. */
    drain: async () => (await takeTurn())(),
  };
}
