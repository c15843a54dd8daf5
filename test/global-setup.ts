import { execSync } from 'node:child_process';
import { ensureTemplate } from './database.ts';

export default async function setup() {
  // Worker threads and journeys run the built program.
  execSync('npm run --silent build', { stdio: 'inherit' });
  // Once here, rather than in every test process at the same time.
  await ensureTemplate();
}
