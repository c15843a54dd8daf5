import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { builtFile } from '../../../src/core/worker-thread.ts';
import { SHORT_LIVED } from '../../short-lived.ts';

export const program = fileURLToPath(builtFile('cli/main.js'));

export type Process = ReturnType<typeof spawnCodde>;

/** The built command, with no settings but those given. It runs in its home, away from a developer's `.env`. */
export function spawnCodde(args: string[], env: Record<string, string>) {
  // Benchmarks run it as users do.
  const flags = process.env.VITEST ? SHORT_LIVED : [];
  const child = spawn(process.execPath, [...flags, program, ...args], { cwd: env.CODDE_HOME, env });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (chunk) => {
      output[name] += chunk;
    });
  }
  const exited = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));

  return {
    output,
    exited,
    stdin: child.stdin,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}

/** Runs a command to its end, with these lines piped in. */
export function codde(args: string[], env: Record<string, string>, lines: string[] = []) {
  const running = spawnCodde(args, env);
  running.stdin.end(lines.map((line) => `${line}\n`).join(''));
  return running.exited;
}

export async function coddeJson(args: string[], env: Record<string, string>, lines: string[] = []) {
  const { code, stdout, stderr } = await codde([...args, '--json'], env, lines);
  if (code !== 0) throw new Error(`codde ${args.join(' ')} failed: ${stderr}`);
  return JSON.parse(stdout);
}
