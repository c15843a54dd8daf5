import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { decode } from './decode.ts';

const FRENCH = 'La marée « monte » deux fois par jour – c’est l’œuvre de la Lune.';
const RUSSIAN = 'Прилив приходит два раза в сутки, потому что океан вытягивается в сторону Луны и от неё.';
const JAPANESE = '潮の満ち引きは一日に二回あります。これは月の引力によって海が引き伸ばされるからです。';
const SAMPLES: [encoding: string, text: string][] = [
  ['windows-1252', FRENCH],
  ['windows-1251', RUSSIAN],
  ['koi8-r', RUSSIAN],
  ['shift_jis', JAPANESE],
  ['euc-jp', JAPANESE],
  ['gbk', '海水每天涨落两次，这是因为月球的引力把海洋拉长了，所以我们在海边可以看到潮汐的变化。'],
  ['big5', '海水每天漲落兩次，這是因為月球的引力把海洋拉長了，所以我們在海邊可以看到潮汐的變化。'],
  ['euc-kr', '밀물과 썰물은 하루에 두 번 일어납니다. 이것은 달의 인력이 바다를 끌어당기기 때문입니다.'],
  [
    'iso-8859-7',
    'Η παλίρροια έρχεται δύο φορές την ημέρα, επειδή η Σελήνη έλκει τον ωκεανό προς το μέρος της.',
  ],
];

describe.each(SAMPLES)('%s', (encoding, text) => {
  it('is read by the header', () => {
    expect(decode(iconv.encode(text, encoding), `text/html; charset="${encoding}"`)).toBe(text);
  });

  it('is read by a meta tag, also when the header wrongly says UTF-8', () => {
    const page = `<meta http-equiv="Content-Type" content="text/html; charset=${encoding}"><p>${text}`;
    expect(decode(iconv.encode(page, encoding), 'text/html; charset=utf-8')).toBe(page);
  });

  it('is recognised when nothing declares it', () => {
    expect(decode(iconv.encode(text, encoding))).toBe(text);
  });
});

it.each(['utf-8', 'utf-16le', 'utf-16be', 'utf-32le', 'utf-32be'])('reads %s by its mark', (encoding) => {
  expect(decode(iconv.encode(JAPANESE, encoding, { addBOM: true }), 'text/plain; charset=latin1')).toBe(
    JAPANESE,
  );
});

it.each(['utf-16le', 'utf-16be'])('reads %s without a mark', (encoding) => {
  for (const text of [FRENCH, RUSSIAN]) expect(decode(iconv.encode(text, encoding))).toBe(text);
});

it('reads ISO-2022-JP, whose bytes are all ASCII', () => {
  expect(decode(Buffer.from('\x1B$B$7$*\x1B(B'))).toBe('しお');
});

it('takes Latin-1 to mean Windows-1252, as browsers do', () => {
  expect(decode(iconv.encode(FRENCH, 'windows-1252'), 'text/html; charset=iso-8859-1')).toBe(FRENCH);
});

it('believes the header over a tag, as browsers do', () => {
  const page = `<meta charset="koi8-r"><p>${RUSSIAN}`;
  expect(decode(iconv.encode(page, 'windows-1251'), 'text/html; charset=cp1251')).toBe(page);
});

it('reads UTF-8 that is mislabelled, or has a broken byte', () => {
  expect(decode(Buffer.from(FRENCH), 'text/html; charset=iso-8859-1')).toBe(FRENCH);
  expect(decode(Buffer.concat([Buffer.from(RUSSIAN), Buffer.of(0xd0)]))).toBe(`${RUSSIAN}\uFFFD`);
});

it('gives every kind of line end as a newline', () => {
  expect(decode(Buffer.from('a\r\nb\rc\r\r\nd\u2028e'))).toBe('a\nb\nc\nd\ne');
});
