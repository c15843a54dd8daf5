import { expect, test } from 'vitest';
import { findings } from '../../../test/checks.ts';
import { forThisTest } from '../../../test/stand-ins/offline.ts';
import { startSlack } from '../../../test/stand-ins/slack/index.ts';
import { examine } from './doctor.ts';

test('an app made from the manifest passes, and no socket is opened', async () => {
  const slack = await forThisTest(startSlack());
  const { all, failures } = await findings(examine, slack.env);
  expect(failures).toEqual({});
  expect(all['slack bot token']).toContain('@codde in “Acme”');
  expect(slack.calls.map(({ method }) => method).toSorted()).toEqual(['apps.connections.open', 'auth.test']);
  expect(slack.isConnected()).toBe(false);
});

test('missing scopes are named', async () => {
  const slack = await forThisTest(startSlack());
  slack.options.scopes = slack.options.scopes?.filter((scope) => !scope.startsWith('files:'));
  expect((await findings(examine, slack.env)).failures).toEqual({
    'slack scopes': expect.stringMatching(/lacks files:read, files:write\..*reinstall/),
  });
});

test('swapped tokens are told apart from wrong ones', async () => {
  const { env } = await forThisTest(startSlack());
  const swapped = { ...env, SLACK_BOT_TOKEN: env.SLACK_APP_TOKEN, SLACK_APP_TOKEN: env.SLACK_BOT_TOKEN };
  const { failures } = await findings(examine, swapped);
  expect(Object.values(failures)).toEqual(Array(2).fill(expect.stringContaining('are swapped')));
});

test.each([
  [
    'slack bot token',
    { SLACK_BOT_TOKEN: 'xoxb-revoked' },
    /rejected SLACK_BOT_TOKEN \(invalid_auth\).*Install App/,
  ],
  ['slack bot token', { SLACK_BOT_TOKEN: '' }, /SLACK_BOT_TOKEN is missing/],
  ['slack app token', { SLACK_APP_TOKEN: 'xapp-revoked' }, /rejected SLACK_APP_TOKEN.*connections:write/],
  ['slack app token', { SLACK_APP_TOKEN: '' }, /SLACK_APP_TOKEN is missing.*connections:write/],
  ['slack app token', { SLACK_APP_TOKEN: 'xoxb-again' }, /holds a bot token/],
])('%s alone fails with %j', async (name, wrong, detail) => {
  const { env } = await forThisTest(startSlack());
  const { failures } = await findings(examine, { ...env, ...wrong });
  expect(failures).toEqual({ [name]: expect.stringMatching(detail) });
});

test.each([
  [500, /Cannot reach Slack.*HTTP 500/],
  ['proxy-page', /not Slack’s/],
  [{ error: 'service_unavailable' }, /Try again/],
] as const)('a fault (%j) is not blamed on the token', async (fault, detail) => {
  const slack = await forThisTest(startSlack());
  slack.fail('auth.test', fault);
  expect((await findings(examine, slack.env)).failures['slack bot token']).toMatch(detail);
});
