import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Reply {
  status?: number;
  headers?: Record<string, string | string[]>;
  body?: string | Uint8Array;
}

/** A string is served as HTML and bytes as an unnamed download. A function may also answer by itself. */
export type Route =
  | string
  | Uint8Array
  | Reply
  | ((request: IncomingMessage, response: ServerResponse) => Reply | undefined | Promise<Reply | undefined>);

export interface ArxivPaper {
  title: string;
  abstract: string;
  html?: string;
  pdf?: Uint8Array;
}

const escapeXml = (text: string) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** A plain article page, with the furniture of a site around it. */
export function articlePage({
  title,
  paragraphs,
  head = '',
}: {
  title: string;
  paragraphs: string[];
  head?: string;
}) {
  return `<!doctype html><html><head><title>${escapeXml(title)} | Field Notes</title>${head}</head><body>
    <nav><a href="/">Home</a> <a href="/about">About</a></nav>
    <article><h1>${escapeXml(title)}</h1>${paragraphs.map((text) => `<p>${escapeXml(text)}</p>`).join('')}</article>
    <footer>Field Notes, all rights reserved</footer></body></html>`;
}

/** A site on loopback that also stands in for arXiv (`/arxiv`, `/arxiv-api`) and the DOI resolver (`/doi`). */
export async function startWeb() {
  const routes = new Map<string, Route>();
  const papers = new Map<string, ArxivPaper>();
  const requests: { path: string; headers: IncomingHttpHeaders; at: number }[] = [];

  const server = createServer(async (request, response) => {
    const path = request.url ?? '/';
    requests.push({ path, headers: request.headers, at: performance.now() });
    const route = routes.get(path) ??
      routes.get(path.replace(/\?.*/, '')) ?? { status: 404, body: 'Not found' };
    const answer = typeof route === 'function' ? await route(request, response) : route;
    if (answer === undefined) return;
    const reply = typeof answer === 'string' || answer instanceof Uint8Array ? { body: answer } : answer;
    const type = typeof reply.body === 'string' ? 'text/html; charset=utf-8' : 'application/octet-stream';
    response.writeHead(reply.status ?? 200, { 'content-type': type, ...reply.headers }).end(reply.body);
  });
  let connections = 0;
  server.on('connection', () => connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = (path: string) => `http://${host}${path}`;

  // Like the real API, it answers for an unknown id with a feed that has no entry.
  routes.set('/arxiv-api/query', (request) => {
    const id = new URL(url(request.url ?? '')).searchParams.get('id_list') ?? '';
    const paper = papers.get(id);
    const entry = paper
      ? `<entry><id>http://arxiv.org/abs/${id}</id><title>${escapeXml(paper.title)}</title>
        <summary>${escapeXml(paper.abstract)}</summary></entry>`
      : '';
    const body = `<feed xmlns="http://www.w3.org/2005/Atom"><title>arXiv Query</title>${entry}</feed>`;
    return { headers: { 'content-type': 'application/atom+xml' }, body };
  });

  return {
    url,
    requests,
    connections: () => connections,
    env: {
      CODDE_FETCH_ALLOW: host,
      ARXIV_URL: url('/arxiv'),
      ARXIV_API_URL: url('/arxiv-api'),
      DOI_URL: url('/doi'),
    },
    /** Adds or replaces a route, and returns its address. */
    route(path: string, route: Route) {
      routes.set(path, route);
      return url(path);
    },
    redirect(path: string, location: string, status = 302) {
      routes.set(path, { status, headers: { location } });
      return url(path);
    },
    addArxivPaper(id: string, paper: ArxivPaper) {
      papers.set(id, paper);
      if (paper.html) routes.set(`/arxiv/html/${id}`, paper.html);
      if (paper.pdf) routes.set(`/arxiv/pdf/${id}`, paper.pdf);
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}

export type WebStandIn = Awaited<ReturnType<typeof startWeb>>;
