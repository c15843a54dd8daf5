import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Guide } from '../../core/check.ts';
import { examineAppToken, examineBotToken, MANIFEST_FILE } from './doctor.ts';

export async function setUp(guide: Guide): Promise<boolean> {
  const manifest = JSON.stringify(JSON.parse(readFileSync(MANIFEST_FILE, 'utf8')));
  const query = `new_app=1&manifest_json=${encodeURIComponent(manifest)}`;
  guide.say(`1. Create the app from codde’s manifest with this link:

https://api.slack.com/apps?${query}

   Or choose Create New App, From a manifest, and paste the text of ${fileURLToPath(MANIFEST_FILE)}
2. Under Install App, install it in your workspace and copy the Bot User OAuth Token.`);
  if (!(await guide.obtain('SLACK_BOT_TOKEN', 'Bot token, xoxb-…', examineBotToken))) return false;

  guide.say('3. Under Basic Information, generate an App-Level Token with the scope connections:write.');
  const isComplete = await guide.obtain('SLACK_APP_TOKEN', 'App token, xapp-…', examineAppToken);
  if (isComplete && !guide.config().CODDE_OWNER.some((account) => account.startsWith('slack:')))
    guide.say('4. Until Slack has an owner, codde prints a pairing code as it starts. DM it to the bot.');
  return true;
}
