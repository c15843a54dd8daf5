import { execSync } from 'node:child_process';

export default function setup() {
  // Worker threads and journeys run the built program.
  execSync('npm run --silent build', { stdio: 'inherit' });
}
