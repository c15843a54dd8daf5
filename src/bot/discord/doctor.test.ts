import { PermissionFlagsBits as Permission } from 'discord.js';
import { expect, test } from 'vitest';
import { findings } from '../../../test/checks.ts';
import { startDiscord } from '../../../test/stand-ins/discord/index.ts';
import { forThisTest } from '../../../test/stand-ins/offline.ts';
import { PERMISSIONS } from './application.ts';
import { examine } from './doctor.ts';

test.each([PERMISSIONS, Permission.Administrator])(
  'permissions %s are enough, and it only reads',
  async (permissions) => {
    const discord = await forThisTest(startDiscord());
    Object.assign(discord.options, { permissions });
    const { all, failures } = await findings(examine, discord.env);
    expect(failures).toEqual({});
    expect(all['discord permissions']).toContain('1 server');
    expect(discord.calls.map(({ method }) => method)).toEqual(['GET', 'GET']);
    expect(discord.sessions.identified).toBe(0);
  },
);

test.each([
  [
    'discord intent',
    { messageContent: false },
    /Message Content intent is off.*DMs work.*applications\/\d+\/bot/,
  ],
  ['discord permissions', { permissions: null }, /in no server.*oauth2\/authorize/],
  [
    'discord permissions',
    { permissions: PERMISSIONS & ~Permission.EmbedLinks & ~Permission.SendMessagesInThreads },
    /“Reading group” the bot lacks Embed Links, Send Messages In Threads\..*oauth2\/authorize/,
  ],
  ['discord commands', { interactionsEndpoint: 'https://old.example' }, /Clear Interactions Endpoint URL/],
])('%s fails with %o', async (name, options, detail) => {
  const discord = await forThisTest(startDiscord());
  Object.assign(discord.options, options);
  expect((await findings(examine, discord.env)).failures).toEqual({ [name]: expect.stringMatching(detail) });
});

test.each([
  ['reset.since.then', /^Discord rejected DISCORD_TOKEN.*Reset Token/],
  ['f'.repeat(64), /a public key.*Reset Token/],
  ['cut.short…', /DISCORD_TOKEN holds a character/],
])('the token %s is explained', async (token, detail) => {
  const { env } = await forThisTest(startDiscord());
  const { all } = await findings(examine, { ...env, DISCORD_TOKEN: token });
  expect(all).toEqual({ 'discord token': expect.stringMatching(detail) });
});

test.each([500, 429, 'proxy-page'] as const)('a fault (%s) is not blamed on the token', async (fault) => {
  const discord = await forThisTest(startDiscord());
  discord.fail(() => true, fault);
  expect((await findings(examine, discord.env)).failures['discord token']).toMatch(/^Cannot reach Discord/);
});
