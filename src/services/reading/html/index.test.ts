import { describe, expect, it } from 'vitest';
import { articlePage } from '../../../../test/stand-ins/web.ts';
import { extract } from '../extract.ts';
import { LIMITS } from '../limits.ts';

const PARAGRAPHS = [
  'A salt marsh is a meadow that the sea floods twice a day. Its grasses slow the water, the mud that the water carries settles between their stems, and so the ground rises by a few millimetres in every year.',
  'Where the sea rises faster than that, the grasses drown, their roots let go, and the marsh becomes a mudflat. Whether a given marsh survives is therefore mostly a question of how much mud its river brings.',
];
const STORY = PARAGRAPHS.map((text) => `<p>${text}</p>`).join('');

async function read(html: string) {
  const material = { name: 'example.org/a', url: 'https://example.org/a', bytes: Buffer.from(html) };
  return (await extract(material, LIMITS)).reading;
}
const page = (title: string, body: string, head = '') =>
  `<!doctype html><html><head><title>${title}</title>${head}</head><body>${body}</body></html>`;
const article = (body: string) => page('Marshes', `<article>${STORY}${body}</article>`);

describe('an article', () => {
  it('has its own title and text, and nothing of the site', async () => {
    expect(
      await read(articlePage({ title: 'Marshes – how they grow', paragraphs: PARAGRAPHS })),
    ).toMatchObject({
      title: 'Marshes – how they grow',
      text: PARAGRAPHS.join('\n\n'),
      coverage: 'full',
    });
  });

  it('loses advertisements, pleas and lists of other stories', async () => {
    const clutter = `<p>Advertisement</p><p>Sign up for our weekly newsletter.</p>
      <ul><li><a href="/1">Ten beaches to see</a></li></ul><aside>Most read today</aside>`;
    expect((await read(article(clutter))).text).toBe(PARAGRAPHS.join('\n\n'));
  });

  it('keeps a section whose name sounds like clutter', async () => {
    const section =
      '<section id="related-work"><h2>Related work</h2><p>Others measured creeks.</p></section>';
    expect((await read(article(section))).passages.at(-1)).toEqual({
      text: 'Others measured creeks.',
      section: 'Related work',
      page: null,
    });
  });

  it.each([
    ['code', '<pre><span class="comment"># rise</span>\n  h += 2</pre>', '# rise\n  h += 2'],
    ['a table', '<table><tr><th>Site<th>Rise<tr><td>North<td>3 mm</table>', 'Site | Rise\nNorth | 3 mm'],
    ['a power', '<p>It holds 10<sup>6</sup> tonnes.</p>', 'It holds 10^6 tonnes.'],
    ['maths', '<p>So <math alttext="h^2"><mi>h</mi><mn>2</mn></math> grows.</p>', 'So $h^2$ grows.'],
    [
      'a numbered caption',
      '<figure><figcaption>Figure 2: A creek.</figcaption></figure>',
      'Figure 2: A creek.',
    ],
  ])('keeps %s', async (_, html, text) => {
    expect((await read(article(html + STORY))).text).toContain(text);
  });

  it('is read from its structured data when scripts would draw it', async () => {
    const data = JSON.stringify({ articleBody: PARAGRAPHS.join('\n') });
    const html = page(
      'Marshes',
      '<div id="app"></div>',
      `<script type="application/ld+json">${data}</script>`,
    );
    expect((await read(html)).text).toBe(PARAGRAPHS.join('\n\n'));
  });

  it('is partial when a paywall cuts it off', async () => {
    expect(await read(article('<p>Subscribe to continue reading.</p>'))).toMatchObject({
      coverage: 'partial',
      reason: 'the rest is behind a paywall or a login',
    });
  });

  it('may be about captchas', async () => {
    const paragraphs = ['Sites ask you to "verify you are human" because programs fill in their forms.'];
    expect((await read(articlePage({ title: 'How captchas work', paragraphs }))).coverage).toBe('full');
  });
});

it.each([
  ['captcha', 'Example', '<p>Please verify you are a human to go on.</p>'],
  ['captcha', 'Überprüfung', '<p>Bitte bestätigen.</p><div class="g-recaptcha"></div>'],
  ['waiting page', 'Just a moment...', '<p>This takes a few seconds.</p>'],
  ['login', 'Connexion', '<form>Mot de passe <input type="password"></form>'],
  ['JavaScript', 'Example', '<noscript>You need to enable JavaScript to run this app.</noscript>'],
  ['error page', 'Page not found | Example', '<p>Try the search box.</p>'],
])('reports a page that is not the article as unread: %s', async (reason, title, body) => {
  expect(await read(page(title, body))).toMatchObject({
    title: 'example.org/a',
    coverage: 'none',
    reason: expect.stringContaining(reason),
    text: '',
  });
});

it("reads arXiv's HTML with its equations, notes and appendices", async () => {
  const paper = `<nav>Contents</nav><article class="ltx_document"><h1 class="ltx_title_document">Marsh Growth</h1>
    <section><h2>1 Model</h2><p>Mud settles.<span class="ltx_note"><sup class="ltx_note_mark">1</sup>Slowly.</span></p>
    <table class="ltx_eqn_table"><tr><td><math alttext="h=ct"></math></td><td>(1)</td></tr></table></section>
    <section><h2>Appendix A Proofs</h2><h6 class="ltx_title_proof">Proof.</h6><p>By induction.</p></section></article>`;
  expect(await read(page('arXiv', paper))).toMatchObject({
    title: 'Marsh Growth',
    passages: [
      { section: '1 Model', text: 'Mud settles. [Slowly.]\n\n$h=ct$ (1)' },
      { section: 'Appendix A Proofs', text: 'Proof.\n\nBy induction.' },
    ],
  });
});
