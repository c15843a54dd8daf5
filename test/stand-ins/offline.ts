import { onTestFinished } from 'vitest';
import { emptyHome } from '../database.ts';
import { startSilence } from './silence.ts';

export async function forThisTest<StandIn extends { close(): Promise<void> }>(starting: Promise<StandIn>) {
  const standIn = await starting;
  onTestFinished(() => standIn.close());
  return standIn;
}

/** An empty home, with every address that has a default pointed at a port of the test's own that hangs up. */
export async function offlineInstall() {
  const { home, remove } = await emptyHome();
  onTestFinished(remove);
  const outside = await forThisTest(startSilence({ hangsUp: true }));
  const env: Record<string, string> = {
    CODDE_HOME: home,
    OLLAMA_HOST: outside.host,
    OPENROUTER_API_URL: `http://${outside.host}/api/v1`,
    DISCORD_API_URL: `http://${outside.host}/api`,
    SLACK_API_URL: `http://${outside.host}/api`,
  };
  return { home, env, outside };
}
