import { unlessAborted } from './abort.ts';
import type { Config } from './config.ts';
import { messageOf, UserError } from './errors.ts';
import { oneLine } from './text.ts';

/** One finding of `codde doctor`. The detail of a failure names the cause and the fix. */
export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  /** It passes, but the detail is worth reading. */
  warns?: boolean;
}

export type Verdict = Omit<Check, 'name'>;

export const passed = (detail: string): Verdict => ({ ok: true, detail });
export const warned = (detail: string): Verdict => ({ ok: true, detail, warns: true });
export const failed = (detail: string): Verdict => ({ ok: false, detail });

/** Spends no money and changes no data. It answers as soon as `signal` aborts, with a failure if need be. */
export type Examine = (config: Config, signal: AbortSignal) => Promise<Check[]>;

export type SettingName = keyof Config;
/** `null` switches a setting off. */
export type Changes = Partial<Record<SettingName, string | null>>;

/** What a platform's set-up has of `codde setup`. Its questions reject once the user has left. */
export interface Guide {
  /** The settings as they are now, with what has been saved. */
  config(): Config;
  say(text: string): void;
  /** Waits for Enter. */
  pause(prompt: string): Promise<void>;
  /** Asks for a secret until `examine` passes it, and saves it. False if the user skips with none that works. */
  obtain(setting: SettingName, label: string, examine: Examine): Promise<boolean>;
}

/** Turns whatever goes wrong in `work` into a failed check, so that it hides no other. */
export async function attempt(
  name: string,
  signal: AbortSignal,
  work: () => Promise<Verdict | Check[]>,
  explain: (error: unknown) => string = messageOf,
): Promise<Check[]> {
  try {
    const found = await unlessAborted(work(), signal);
    return Array.isArray(found) ? found : [{ name, ...found }];
  } catch (error) {
    return [{ name, ...failed(oneLine(error instanceof UserError ? error.message : explain(error))) }];
  }
}

/** HTTP clients refuse such a secret with an error that looks like the network's, and may quote it. */
export function requireSendable(setting: SettingName, secret: string | undefined): void {
  if (secret && /[^ -~]/.test(secret)) {
    throw new UserError(`${setting} holds a character that no key or token has. Copy it again, in full.`);
  }
}
