export interface Call {
  /** `Date.now()` when the request had arrived. */
  at: number;
  method: string;
  path: string;
  /** Such as `POST /channels/:channel/messages`. */
  route: string;
  /** A short name for the common routes. */
  kind?: keyof typeof KINDS;
  body?: unknown;
  /** Missing while there is no response. */
  status?: number;
  fault?: Fault;
}

/** A status is given without the call taking effect, unless the fault's name ends in `after`. */
export type Fault =
  | 429
  | 500
  | '500-after'
  | 'drop-before'
  | 'drop-after'
  | 'hang'
  | 'hang-after'
  /** A 403 in HTML, from something in front of Discord. */
  | 'proxy-page'
  | { status: number; code: number };

export const KINDS = {
  post: 'POST /channels/:channel/messages',
  edit: 'PATCH /channels/:channel/messages/:message',
  remove: 'DELETE /channels/:channel/messages/:message',
  history: 'GET /channels/:channel/messages',
  typing: 'POST /channels/:channel/typing',
  thread: 'POST /channels/:channel/threads',
  acknowledge: 'POST /interactions/:interaction/:token/callback',
  answer: 'PATCH /webhooks/:application/:token/messages/@original',
  followUp: 'POST /webhooks/:application/:token',
  download: 'GET /attachments/:file/:name',
};

export function createFaults() {
  const planned = [];
  return {
    /** Fails the `nth` call from now that matches, and `times - 1` more. `struck` resolves with the first. */
    fail(
      match: keyof typeof KINDS | ((call: Call) => unknown),
      fault: Fault | undefined,
      { nth = 1, times = 1 } = {},
    ) {
      const matches = typeof match === 'function' ? match : (call) => call.kind === match;
      const plan = { matches, fault, nth, times, seen: 0 };
      planned.push(plan);
      return {
        struck: new Promise<Call>((resolve) => Object.assign(plan, { resolve })),
        lift() {
          plan.times = 0;
        },
      };
    },

    faultFor(call: Call): Fault | undefined {
      const matching = planned.filter((plan) => plan.matches(call));
      for (const plan of matching) plan.seen++;
      const due = matching.find(({ seen, nth, times }) => seen >= nth && seen < nth + times);
      due?.resolve(call);
      return due?.fault;
    },
  };
}
