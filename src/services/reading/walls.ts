const CAPTCHA = 'the site asks for a captcha';
const WAITING = 'the site shows a waiting page';
const LOGIN = 'the site asks for a login';
const SCRIPTS = 'the page shows its text only by running JavaScript';
const ERROR = 'the site shows an error page';
const REFUSAL = 'the site refuses access';
const COOKIES = 'the site shows only a notice about cookies';

/** Titles that are nothing but a wall's name. An article about captchas has more to say in its title. */
const TITLES: [RegExp, string][] = [
  [
    /^((re|h|bot )?captcha|attention required|are you a (robot|human)|(human|security|bot) (check|verification)|robot or human|verify(ing)? (that )?you are (a )?human|making sure you.re not a bot|pardon our interruption|client challenge)$/,
    CAPTCHA,
  ],
  [
    /^(just a moment|one moment(, please)?|please wait|checking your browser|loading|redirecting|preparing (to|your) download|waiting room)$/,
    WAITING,
  ],
  [/^((sign|log) ?in( to (continue|your account))?|(login|authentication|subscription) required)$/, LOGIN],
  [
    /^((403 )?forbidden|access (denied|blocked)|request (blocked|rejected)|(429 )?too many requests)$/,
    REFUSAL,
  ],
  [
    /^((error )?[45]\d\d\W*)?(error|(page |file |doi |article )?not found|(internal )?server error|bad gateway|service (temporarily )?unavailable)(\W*\(?[45]\d\d)?$|^(error )?(404|50[023])$/,
    ERROR,
  ],
  [/^before you continue\b/, COOKIES],
];

/** What walls say to their visitor. */
const PHRASES: [RegExp, string][] = [
  [
    /\b(verify|verifying|confirm|prove|make sure|making sure|let us know)( that)? you(.re| are) (a human|human|not a (ro)?bot)|are you a robot\?|(complete|solve) the (re)?captcha|complete the security check|unusual traffic from your|press (&|and) hold|enter the characters you see/,
    CAPTCHA,
  ],
  [
    /checking (your browser|if the site connection)|please wait(\.\.\.|…|,? while)|you (will be|are being) redirected|(your|the) download (will|should) (begin|start)|preparing (to|your) download|you are (now )?in (line|the queue)|just a moment(\.\.\.|…)/,
    WAITING,
  ],
  [
    /\b(sign|log) ?in (to|or \w+( \w+){0,3} to) (continue|view|read|see|access)|you (must|need to) (be )?(sign|log)(ged|ed)? ?in|subscribe to (continue|read|keep reading)/,
    LOGIN,
  ],
  [
    /(please|need to|must) (enable|turn on) (javascript|js)\b|enable javascript (and cookies )?to|javascript (is (required|disabled|not (available|enabled))|must be enabled)|(app|site|page) (requires|needs) javascript|without javascript enabled/,
    SCRIPTS,
  ],
  [
    /you (don.t|do not) have permission to (access|view)|you(.ve| have) been blocked|access to this (page|site) has been denied/,
    REFUSAL,
  ],
  [
    /(this|the|that) page (you.{0,30})?(does ?n.t exist|does not exist|(could not|cannot|can.t|couldn.t) be found|was not found|is no longer available)|we (can.t|cannot|couldn.t|could not) find (the|that|this) page|down for maintenance|requested url .{0,100}was not found/,
    ERROR,
  ],
  [/(enable|accept) cookies to (continue|use|view)|cookies (are|must be) (disabled|enabled)/, COOKIES],
];

/** What a page holds besides its text. These tell a wall in any language. */
export interface Signs {
  captcha?: boolean;
  password?: boolean;
  reloads?: boolean;
  scripts?: boolean;
  /** The page marks itself up as an article. */
  article?: boolean;
}

/** Why this page stands in for the one that was asked for, or null if it is the real thing. Walls are short. */
export function wallOf(title: string | null, text: string, signs: Signs): string | null {
  if (text.length > (signs.article ? 400 : 2000)) return null;
  const names = (title ?? '')
    .toLowerCase()
    .split(/\s+[|–—·-]\s+/)
    .map((name) => name.replace(/\W+$/, ''));
  const named = TITLES.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1];
  // Quoted words are being talked about, not said.
  const said = text.toLowerCase().replace(/["“][^"“”]*["”]/g, '');
  const stated =
    text.length < (signs.article ? 200 : 800) && PHRASES.find(([pattern]) => pattern.test(said))?.[1];
  if (named || stated) return signs.captcha ? CAPTCHA : named || stated || null;

  if (text.length > (signs.article ? 20 : 200)) return null;
  if (signs.password) return LOGIN;
  if (signs.captcha) return CAPTCHA;
  if (signs.reloads) return WAITING;
  const hasSentence = text.length > 60 || /\p{L}[.!?。](?!\.)/u.test(text);
  return signs.scripts && !hasSentence ? SCRIPTS : null;
}
