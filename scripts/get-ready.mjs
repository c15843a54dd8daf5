// Lets `npm start` and `npm test` work from a bare clone: installs what is missing, then builds.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
// Standard output is left to the program.
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

const { dependencies, devDependencies } = readJson('package.json');
const locked = readJson('package-lock.json').packages;

function isInstalled(name) {
  const folder = `node_modules/${name}`;
  const manifest = `${folder}/package.json`;
  return existsSync(manifest) && readJson(manifest).version === locked[folder]?.version;
}

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  console.error('Installing dependencies…');
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund');
}
run('npm run --silent build');
