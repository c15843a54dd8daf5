// Draws each kind of card as Discord and Slack would show it on a phone: `npm run cards -- <folder>`.
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { collectScenes } from './draw-cards/collect.ts';
import { discordPage } from './draw-cards/discord.ts';
import { slackPage } from './draw-cards/slack.ts';

const PHONE = { viewport: { width: 390, height: 100 }, deviceScaleFactor: 2 };

const [name] = process.argv.slice(2);
if (!name) {
  console.error('Name a folder for the pictures: npm run cards -- <folder>');
  process.exit(1);
}
const folder = resolve(process.env.INIT_CWD ?? '.', name);
await mkdir(folder, { recursive: true });

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
  // The pages load nothing, and this keeps the browser itself from calling home.
  args: ['--host-resolver-rules=MAP * ~NOTFOUND'],
});
try {
  const context = await browser.newContext({ ...PHONE, offline: true });
  for (const [index, scene] of (await collectScenes()).entries()) {
    for (const [platform, pageOf] of Object.entries({ discord: discordPage, slack: slackPage })) {
      const html = await pageOf(scene);
      if (!html) continue;
      const path = join(folder, `${String(index + 1).padStart(2, '0')}-${scene.name}-${platform}.png`);
      const page = await context.newPage();
      await page.setContent(`<!doctype html><meta charset="utf-8">${html}`);
      await page.screenshot({ path, fullPage: true });
      await page.close();
      console.log(path);
    }
  }
} finally {
  await browser.close();
}
