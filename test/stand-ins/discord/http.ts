import { buffer } from 'node:stream/consumers';
import { type Call, KINDS } from './faults.ts';
import { openApiProblem } from './openapi.ts';
import { createRateLimits, retryHeaders } from './rate-limits.ts';
import { demand } from './rules.ts';
import { Refusal, type World } from './world.ts';

const API = '/api/v10';
const INJECTED_WAIT_MS = 1000;

export function createHandler(world: World, routes, faults, calls: Call[]) {
  const takeRate = createRateLimits(world.options.rateLimitWindowMs);
  const patterns = [...Object.keys(routes), KINDS.download].map((route) => ({
    route,
    pattern: new RegExp(`^${route.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`),
  }));

  function download({ params, query }) {
    const file = world.files.get(params.file);
    const valid = file && query.get('hm') === String(world.signature);
    return valid
      ? { status: 200, bytes: file.bytes }
      : { status: 404, bytes: 'This content is no longer available.' };
  }

  function execute(call: Call, request) {
    if (call.kind === 'download') return download(request);
    let headers = {};
    try {
      if (!routes[call.route] || !request.versioned) throw new Refusal(404, 0, '404: Not Found', true);
      const needsToken = !/^\/(interactions|webhooks)\//.test(call.path);
      if (needsToken && request.authorization !== `Bot ${world.token}`)
        throw new Refusal(401, 0, '401: Unauthorized');
      const rate = takeRate(call.route, request.params.channel);
      headers = rate.headers;
      if (rate.waitMs) return rateLimited(rate.waitMs, headers);
      const problem = world.options.openApi && openApiProblem(call.route, call.body);
      demand(!problem, `by the OpenAPI file, ${problem}`);
      const json = routes[call.route](request);
      return { status: json === undefined ? 204 : 200, headers, json };
    } catch (error) {
      if (error.waitMs) return rateLimited(error.waitMs, headers);
      if (!(error instanceof Refusal) || error.violation)
        world.violations.push(`${call.route}: ${error.message}`);
      return {
        status: error.status ?? 400,
        headers,
        json: { code: error.code ?? 50035, message: error.message },
      };
    }
  }

  return async (incoming, response) => {
    const url = new URL(incoming.url, world.url);
    const path = decodeURIComponent(url.pathname).replace(API, '');
    const line = `${incoming.method} ${path}`;
    const { route = line, pattern } = patterns.find((candidate) => candidate.pattern.test(line)) ?? {};
    // The bot may be killed in the middle of a request.
    const sent = await readBody(incoming).catch(() => undefined);
    if (!sent) return void response.destroy();

    const kind = Object.keys(KINDS).find((name) => KINDS[name] === route) as Call['kind'];
    const followsFault = calls.some((earlier) => earlier.fault && earlier.path === path);
    const call: Call = { at: Date.now(), method: incoming.method, path, route, kind, body: sent.body };
    calls.push(call);
    const fault = faults.faultFor(call);
    call.fault = fault;
    const request = {
      ...sent,
      params: pattern?.exec(line).groups ?? {},
      query: url.searchParams,
      versioned: url.pathname.startsWith(API),
      authorization: incoming.headers.authorization,
      followsFault,
    };
    let reply = !fault || String(fault).endsWith('after') ? execute(call, request) : undefined;
    if (String(fault).startsWith('hang')) return;
    if (String(fault).startsWith('drop')) return void response.destroy();
    if (fault === 429) reply = rateLimited(INJECTED_WAIT_MS, {});
    else if (fault === 'proxy-page') reply = { status: 403, bytes: '<h1>Access denied</h1>' };
    else if (typeof fault === 'object')
      reply = { status: fault.status, json: { code: fault.code, message: 'Injected' } };
    else if (fault) reply = { status: 500, json: { code: 0, message: '500: Internal Server Error' } };

    call.status = reply.status;
    response.writeHead(reply.status, {
      ...reply.headers,
      ...(reply.json && { 'content-type': 'application/json' }),
    });
    response.end(reply.json ? JSON.stringify(reply.json) : reply.bytes);
  };
}

function rateLimited(waitMs: number, headers) {
  const json = {
    message: 'You are being rate limited.',
    retry_after: waitMs / 1000,
    global: 'x-ratelimit-global' in headers,
  };
  return { status: 429, headers: { ...headers, ...retryHeaders(waitMs) }, json };
}

async function readBody(incoming) {
  const bytes = await buffer(incoming);
  const type = incoming.headers['content-type'] ?? '';
  if (!type.startsWith('multipart/form-data')) {
    return { body: bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined, uploads: [] };
  }
  const form = await new Response(bytes, { headers: { 'content-type': type } }).formData();
  const files = [...form].filter(([name]) => /^files\[\d+\]$/.test(name)).map(([, file]) => file as File);
  const uploads = await Promise.all(
    files.map(async (file) => ({ name: file.name, content: await file.arrayBuffer() })),
  );
  return { body: JSON.parse(String(form.get('payload_json'))), uploads };
}
