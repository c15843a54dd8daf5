import { test } from 'vitest';
import { startRig } from '../../../test/stand-ins/slack/rig.ts';
import { UnreachableError, UserError } from '../../core/errors.ts';

test.concurrent('the greeting names the bot, and the pairing code while there is one', async (context) => {
  const { connect, intake } = await startRig(context);
  context.expect((await connect()).greeting).toMatch(/@codde in Acme.*\/spark/);
  intake.pairingCode = 'K7QF-2MXD';
  context.expect((await connect()).greeting).toContain('K7QF-2MXD');
});

test.concurrent('a token that is missing, swapped or wrong is named with its fix', async (context) => {
  const { expect } = context;
  const { connect, slack } = await startRig(context);
  const { SLACK_BOT_TOKEN, SLACK_APP_TOKEN } = slack.env;
  const cases = [
    [{ SLACK_BOT_TOKEN: '' }, /SLACK_BOT_TOKEN is not set.*OAuth & Permissions/],
    [{ SLACK_APP_TOKEN: '' }, /SLACK_APP_TOKEN is not set.*connections:write/],
    [{ SLACK_BOT_TOKEN: SLACK_APP_TOKEN, SLACK_APP_TOKEN: SLACK_BOT_TOKEN }, /swapped/],
    [{ SLACK_BOT_TOKEN: 'xoxp-of-a-user' }, /does not start with xoxb-/],
    [{ SLACK_BOT_TOKEN: 'xoxb-cut\nin-two' }, /^SLACK_BOT_TOKEN (?!.*in-two)/s],
    [{ SLACK_BOT_TOKEN: 'xoxb-wrong' }, /rejects SLACK_BOT_TOKEN \(invalid_auth\)/],
    [{ SLACK_APP_TOKEN: 'xapp-wrong' }, /rejects SLACK_APP_TOKEN \(invalid_auth\)/],
  ] as const;
  for (const [env, message] of cases) {
    const error = await connect(env).catch((reason) => reason);
    expect(error.constructor).toBe(UserError);
    expect(error.message).toMatch(message);
  }
  expect(slack.isConnected()).toBe(false);
});

test.concurrent('a failure that may pass is told apart', async (context) => {
  const { connect, slack } = await startRig(context);
  for (const method of ['auth.test', 'apps.connections.open']) {
    for (const fault of ['drop-before', 'proxy-page', 500] as const) {
      slack.fail(method, fault);
      await context.expect(connect()).rejects.toThrow(UnreachableError);
    }
  }
});

test.concurrent('it connects again through failures, and says so once', async (context) => {
  const { expect } = context;
  const { connect, slack, dm, intake, logs } = await startRig(context);
  await connect();
  dm.send('before');
  await expect.poll(intake.texts).toEqual(['before']);
  slack.fail('apps.connections.open', 500, { times: 2 });
  slack.disconnect();
  dm.send('meanwhile');
  await expect.poll(intake.texts).toEqual(['before', 'meanwhile']);
  expect(logs.filter((line) => line.includes('Lost the connection'))).toHaveLength(1);
});

test.concurrent('it follows a request to refresh, and names a revoked token', async (context) => {
  const { expect } = context;
  const { connect, slack, logs, called } = await startRig(context);
  await connect();
  slack.disconnect('refresh_requested');
  await expect.poll(() => called('apps.').length === 2 && slack.isConnected()).toBe(true);
  slack.revokeTokens();
  slack.disconnect();
  await expect.poll(() => logs.join('')).toContain('Slack rejects SLACK_APP_TOKEN');
});
