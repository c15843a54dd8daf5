#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { secretsOf } from '../core/config.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { createLog, withoutSecrets } from '../core/log.ts';
import { oneLine } from '../core/text.ts';
import { platforms } from './platforms.ts';
import type { Session } from './session.ts';
import { loadConfig, parseLeniently, readSources } from './settings.ts';

const { version, description } = createRequire(import.meta.url)('../../package.json');
const program = new Command('codde')
  .description(description)
  .version(version)
  .option('--json', 'print one JSON value and nothing else')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({
    outputError: (text, write) =>
      write(`codde: ${oneLine(text.replace(/^error: /, ''))} See codde --help.\n`),
  });

/** The first signal lets the command wind down. A second ends the process as it usually would. */
function watchForStop(): AbortSignal {
  const stop = new AbortController();
  const ask = () => stop.abort(new UserError('Stopped before it was done.'));
  process.once('SIGINT', ask).once('SIGTERM', ask);
  // Whoever reads the output has seen enough, as `head` does.
  process.stdout.on('error', ask);
  return stop.signal;
}

/** Each command's code is loaded when it is called, so that none waits for what only the others need. */
async function inSession(
  work: (session: Session) => Promise<void>,
  { serves = false, load = loadConfig } = {},
): Promise<void> {
  let secrets: string[] = [];
  const tell = (text: string) => void process.stderr.write(`${withoutSecrets(text, secrets)}\n`);
  try {
    const config = load();
    secrets = secretsOf(config);
    const log = createLog(
      config.CODDE_LOG_LEVEL ??
        (serves && platforms.some((platform) => platform.isConfigured(config)) ? 'info' : 'error'),
      secrets,
    );
    const json = program.opts().json === true;
    const report = (value: unknown, text?: string) => {
      const output = json ? JSON.stringify(value, null, 2) : text;
      if (output) process.stdout.write(`${output}\n`);
    };
    await work({ config, log, json, stopping: watchForStop(), report, tell }).catch((error) => {
      log.debug({ err: error }, 'The command failed');
      throw error;
    });
  } catch (error) {
    // A failed query's own message is the query, and its cause says what went wrong.
    const cause = messageOf(
      error instanceof Error && !(error instanceof UserError) ? (error.cause ?? error) : error,
    );
    const advice = error instanceof UserError ? '' : '. Run it with CODDE_LOG_LEVEL=debug for the details.';
    tell(`codde: ${oneLine(cause)}${advice}`);
    process.exitCode = 1;
  }
}

/** For the commands that look into the settings, and so must run on invalid ones. */
async function inMendingSession(work: (session: Session) => Promise<void>): Promise<void> {
  await inSession(work, {
    load: () => parseLeniently(readSources(process.env, process.cwd()).values).config,
  });
  // A check that ran out of time may have left a client connecting, which would keep the process up.
  process.stdout.write('', () => process.stderr.write('', () => process.exit()));
}

program
  .command('setup')
  .description('set up a model and the chat platforms, step by step')
  .argument('[part]', 'only this one: model, or a platform’s name')
  .action((part) =>
    inMendingSession(async (session) => (await import('./setup/index.ts')).setup(session, part)),
  );
program
  .command('doctor')
  .description('check the set-up, and name the fix for what is wrong')
  .action(() => inMendingSession(async (session) => (await import('./doctor/index.ts')).doctor(session)));
program
  .command('start')
  .description('run the bot, its workers and its schedules; without a token, chat in the terminal')
  .action(() =>
    inSession(async (session) => (await import('./serving.ts')).start(session), { serves: true }),
  );
program
  .command('chat')
  .description('chat in the terminal; piped input is answered line by line')
  .action(() => inSession(async (session) => (await import('./serving.ts')).chat(session)));
program
  .command('worker')
  .description('run workers and schedules only')
  .action(() =>
    inSession(async (session) => (await import('./serving.ts')).worker(session), { serves: true }),
  );
program
  .command('read')
  .description('print what the tutor would read')
  .argument('<source>', 'a link, an arXiv id, a DOI or a file')
  .action((source) => inSession(async (session) => (await import('./read.ts')).read(session, source)));
program
  .command('concepts')
  .description('list your concepts')
  .argument('[query]', 'words to look for')
  .action((query) =>
    inSession(async (session) => (await import('./operations.ts')).concepts(session, query)),
  );
program
  .command('tasks')
  .description('list your tasks')
  .action(() => inSession(async (session) => (await import('./operations.ts')).tasks(session)));
program
  .command('run')
  .description('run an operation; without a name, list them')
  .argument('[operation]')
  .argument('[input]', 'a JSON object')
  .option('--task <id>', 'the task to act in')
  .action((name, input, { task }) =>
    inSession(async (session) => (await import('./operations.ts')).run(session, name, input, task)),
  );
program
  .command('backup')
  .description('write all data to one file')
  .argument('[path]', 'a file or a folder; by default, backups in CODDE_HOME')
  .action((path) => inSession(async (session) => (await import('./backups.ts')).backup(session, path)));
program
  .command('restore')
  .description('load a backup')
  .argument('<path>')
  .option('--replace', 'replace the data that is here, after backing it up')
  .action((path, { replace }) =>
    inSession(async (session) => (await import('./backups.ts')).restore(session, path, replace)),
  );

await program.parseAsync();
