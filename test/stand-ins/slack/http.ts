import { buffer } from 'node:stream/consumers';
import { checked, publish } from './messages.ts';
import { RULES } from './methods.ts';
import { demand, Refusal, type World } from './world.ts';

const JSON_ARGUMENTS = ['blocks', 'chunks', 'view', 'metadata', 'files', 'file_ids'];
const POSTS_IN_A_BURST = 10;

/** Short names that the Discord stand-in has too. */
export const KINDS = {
  post: ['chat.postMessage', 'chat.startStream'],
  edit: ['chat.update', 'chat.appendStream', 'chat.stopStream'],
  remove: ['chat.delete'],
  history: ['conversations.history', 'conversations.replies'],
  typing: ['assistant.threads.setStatus'],
  answer: ['chat.postEphemeral', 'response'],
  download: ['files-pri'],
  upload: ['upload'],
};

export interface Call {
  at: number;
  /** Such as `chat.update`. Outside the Web API: `response`, `upload` or `files-pri`. */
  method: string;
  kind?: keyof typeof KINDS;
  body: Record<string, unknown>;
  /** Missing while there is no response. */
  status?: number;
  error?: string;
  fault?: Fault;
}

/** The call does not take effect, unless the fault's name ends in `after`. */
export type Fault =
  | 429
  | 500
  | '500-after'
  | 'drop-before'
  | 'drop-after'
  | 'hang'
  | 'hang-after'
  /** A page of HTML, from something in front of Slack. */
  | 'proxy-page'
  | { error: string };

const rateLimited = (waitMs: number) => ({
  status: 429,
  headers: { 'retry-after': String(Math.ceil(waitMs / 1000)) },
  json: { ok: false, error: 'ratelimited' },
});

function argumentsOf(type: string, bytes: Buffer) {
  if (type.startsWith('application/json')) return JSON.parse(bytes.toString() || '{}');
  if (!type.startsWith('application/x-www-form-urlencoded')) return {};
  const entries = [...new URLSearchParams(bytes.toString())];
  return Object.fromEntries(
    entries.map(([name, value]) => [name, JSON_ARGUMENTS.includes(name) ? JSON.parse(value) : value]),
  );
}

export function createHandler(world: World, methods, faults, calls: Call[]) {
  const recent = new Map<string, number[]>();

  /** How long the caller has to wait. */
  function takeRate(bucket: string, most: number, windowMs: number): number {
    const times = (recent.get(bucket) ?? []).filter((time) => time > Date.now() - windowMs);
    if (windowMs > 0 && times.length >= most) return times[0] + windowMs - Date.now();
    recent.set(bucket, [...times, Date.now()]);
    return 0;
  }

  function callMethod({ method, body }: Call, { token }) {
    demand(RULES[method], 'unknown_method', 'no such method');
    if (!token) throw new Refusal('not_authed');
    if (![world.botToken, world.appToken].includes(token)) throw new Refusal('invalid_auth');
    const wanted = method === 'apps.connections.open' ? world.appToken : world.botToken;
    if (token !== wanted && method !== 'auth.test') throw new Refusal('not_allowed_token_type');
    const [scope, perMinute] = RULES[method];
    if (scope) world.requireScope(scope);
    const windowMs = world.options.rateLimitWindowMs;
    const waitMs =
      takeRate(method, perMinute, windowMs) ||
      (method === 'chat.postMessage' &&
        takeRate(String(body.channel), POSTS_IN_A_BURST, (windowMs * POSTS_IN_A_BURST) / 60));
    return waitMs ? rateLimited(waitMs) : { json: { ok: true, ...methods[method](body, token) } };
  }

  const outsideTheApi = {
    /** Without the right token Slack serves its sign-in page, with status 200. */
    'files-pri'(_call, { id, token }) {
      if (token !== world.botToken || !world.options.scopes.includes('files:read'))
        return { headers: { 'content-type': 'text/html' }, bytes: '<!DOCTYPE html><title>Sign in</title>' };
      const file = world.files.get(id);
      if (!file) return { status: 404, bytes: 'Not found' };
      const headers = { 'content-type': 'application/force-download', 'content-disposition': 'attachment' };
      return { headers, bytes: file.bytes };
    },

    async upload(_call, { id, type, bytes }) {
      const isForm = type.startsWith('multipart/form-data');
      const form = isForm && (await new Response(bytes, { headers: { 'content-type': type } }).formData());
      world.files.get(id).bytes = form
        ? Buffer.from(await ([...form.values()][0] as File).arrayBuffer())
        : bytes;
      return { bytes: 'OK' };
    },

    response({ body }, { id }) {
      const interaction = world.interactions.get(id);
      if (!interaction || interaction.expired) return { status: 404, bytes: 'expired_url' };
      if (++interaction.responses > 5) return { status: 404, bytes: 'used_url' };
      demand(
        !interaction.message || body.replace_original === false,
        'replaced',
        'the clicked card was replaced',
      );
      const onlyFor = body.response_type === 'in_channel' ? {} : { onlyFor: interaction.user };
      publish(world, interaction.channel, world.bot, {
        ...checked(world, body),
        ...onlyFor,
        threadTs: body.thread_ts,
      });
      return { bytes: 'ok' };
    },
  };

  async function execute(call: Call, request) {
    const special = outsideTheApi[call.method];
    try {
      return await (special ?? callMethod)(call, request);
    } catch (error) {
      if (!(error instanceof Refusal) || error.violation)
        world.violations.push(`${call.method}: ${error.violation ?? error.stack}`);
      return { status: special ? 400 : 200, json: { ok: false, error: error.message, ...error.extra } };
    }
  }

  return async (incoming, response) => {
    // The bot may be killed in the middle of a request.
    const bytes = await buffer(incoming).catch(() => undefined);
    if (!bytes) return void response.destroy();
    const [, area, id] = new URL(incoming.url, world.url).pathname.split('/');
    const method = area === 'api' ? id : area;
    const type = incoming.headers['content-type'] ?? '';
    const { token: inBody, ...body } = argumentsOf(type, bytes);
    const token = incoming.headers.authorization?.replace('Bearer ', '') ?? inBody;
    const kind = Object.keys(KINDS).find((name) => KINDS[name].includes(method)) as Call['kind'];
    const call: Call = { at: Date.now(), method, kind, body };
    calls.push(call);
    const fault = faults.faultFor(call);
    call.fault = fault;

    let reply =
      !fault || String(fault).endsWith('after') ? await execute(call, { id, type, bytes, token }) : undefined;
    if (String(fault).startsWith('hang')) return;
    if (String(fault).startsWith('drop')) return void response.destroy();
    if (fault === 429) reply = rateLimited(1000);
    else if (fault === 'proxy-page') reply = { bytes: '<h1>Access denied</h1>' };
    else if (typeof fault === 'object') reply = { json: { ok: false, ...fault } };
    else if (fault) reply = { status: 500, bytes: 'Internal Server Error' };

    call.status = reply.status ?? 200;
    call.error = reply.json?.error;
    response.writeHead(call.status, {
      ...reply.headers,
      ...(reply.json && { 'content-type': 'application/json' }),
      ...(token === world.botToken && { 'x-oauth-scopes': world.options.scopes.join(',') }),
    });
    response.end(reply.json ? JSON.stringify(reply.json) : reply.bytes);
  };
}
