import type { Guide } from '../../core/check.ts';
import { inviteUrlOf } from './application.ts';
import { examineToken } from './doctor.ts';

const STEPS = `1. At https://discord.com/developers/applications choose New Application.
2. Under Bot, switch on Message Content Intent and save.
3. On the same page, choose Reset Token and copy the token.`;

export async function setUp(guide: Guide): Promise<boolean> {
  guide.say(STEPS);
  let applicationId: string | undefined;
  const hasToken = await guide.obtain('DISCORD_TOKEN', 'Bot token', async (config, signal) => {
    const { checks, application } = await examineToken(config, signal);
    applicationId = application?.id ?? applicationId;
    return checks;
  });
  if (!hasToken || !applicationId) return false;

  guide.say('4. Add the bot to a server. Even DMs need one that you share; an empty one will do.');
  guide.say(`\n${inviteUrlOf(applicationId)}\n`);
  await guide.pause('Press Enter when it has joined.');
  return true;
}
