import type { Config } from '../core/config.ts';
import type { Log } from '../core/log.ts';

/** One run of the `codde` command. */
export interface Session {
  config: Config;
  log: Log;
  json: boolean;
  /** Aborts when the process is asked to stop. */
  stopping: AbortSignal;
  /** The command's result, once: `value` with `--json`, and otherwise `text`. */
  report(value: unknown, text?: string): void;
  /** For the person who watches. Goes to standard error. */
  tell(text: string): void;
}
