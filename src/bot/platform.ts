import type { Card, Form } from '../core/card.ts';
import type { Config } from '../core/config.ts';
import type { Log } from '../core/log.ts';

/** Somewhere that messages appear. */
export interface Place {
  id: string;
  /** A `direct` place holds many tasks, a `thread` holds one, and a `channel` only starts threads. */
  kind: 'direct' | 'thread' | 'channel';
  /** Others can read along. */
  shared: boolean;
  /** A thread's channel. */
  parentId?: string | null;
  /** On the way out: the account that the bot is answering there. */
  accountId?: string | null;
}

export interface Sender {
  id: string;
  name: string;
  roles: string[];
  /** An IANA name, where the platform tells it. */
  timeZone?: string;
}

export interface Attachment {
  name: string;
  size: number;
  /** Recorded in the app as a voice message or clip. */
  isVoice?: boolean;
  /** Rejects with a `UserError` that says why the file could not be had. */
  download(): Promise<Uint8Array>;
}

/** Answers an event's sender directly. In a shared place, only they see the answer. */
export type Respond = (message: Outgoing) => Promise<{ messageId?: string }>;

export type Incoming = {
  /** The same each time the platform delivers this event, and different for every other event. */
  key: string;
  place: Place;
  sender: Sender;
  /** Where reading the place's history should go on from, once this event is stored. */
  cursor?: string;
  /** Without it, answers go out as ordinary messages, and personal ones to the sender's DM. */
  respond?: Respond;
} & (
  | {
      type: 'message';
      messageId: string;
      /** Without the mention of the bot. */
      text: string;
      attachments: Attachment[];
      replyToId?: string;
      mentionsBot: boolean;
    }
  | {
      type: 'command';
      name: string;
      /** By name, or as the rest of the line. */
      options: Record<string, string> | string;
      attachments: Attachment[];
    }
  | { type: 'click'; buttonId: string; formValues?: Record<string, string> }
  /** Where the platform does not say which thread the message is in, `place` is its channel. */
  | { type: 'reaction'; messageId: string; emoji: string }
);

/** A person has edited their message, or with no text, a message is deleted. */
export interface Amendment {
  messageId: string;
  text: string | null;
}

export interface CommandSpec {
  name: string;
  description: string;
  /** All optional. */
  options: { name: string; description: string; type: 'text' | 'file' }[];
}

/** What an adapter calls. Access checks, deduplication and error replies all happen behind it. */
export interface Intake {
  readonly commands: CommandSpec[];
  /** Resolves once the event is stored; events of one place are taken in the order of the calls. */
  receive(event: Incoming): Promise<void>;
  /** Call it in order with the events of the message's place. A repeat, or an unknown message, changes nothing. */
  amend(amendment: Amendment): Promise<void>;
  /** The cards of the sender's dashboard, or a refusal. Their buttons act in `place`, the sender's DM. */
  dashboard(sender: Sender, place: Place): Promise<Outgoing[]>;
  /** The form behind a button that opens one, or a message that says why not. */
  openForm(sender: Sender, buttonId: string): Promise<{ form: Form } | { refusal: Outgoing }>;
  /** Names the account that owns the bot when `CODDE_OWNER` names none on this platform. */
  setDefaultOwner(accountId: string): Promise<void>;
  /** For a platform that names no owner: the code whose sender in a DM becomes it. Null once there is one. */
  offerPairing(): Promise<string | null>;
  /** The accounts that own the bot on this platform. */
  owners(): string[];
  /** Starts following a place from `cursor`, unless it is followed already. */
  follow(place: Place, sender: Sender, cursor: string): Promise<void>;
  /** The places whose missed messages should be read on connecting, most recently used first. */
  followed(): Promise<{ place: Place; cursor: string }[]>;
}

export interface OutgoingButton {
  /** At most 60 characters, unique in its message. Comes back as a click's `buttonId`. */
  id: string;
  label: string;
  style?: 'primary' | 'danger';
  opensForm?: boolean;
}

/** A card, or after `layOut` one message's worth of a card. Plain data. */
export interface Outgoing extends Omit<Card, 'buttons' | 'slot' | 'taskId' | 'carries'> {
  buttons?: OutgoingButton[];
  /** A text file that holds what would not fit. */
  file?: { name: string; text: string };
  /** Display equations in TeX, shown as pictures after the body. */
  equations?: string[];
  /** A reply that is still being written. */
  preview?: boolean;
}

export type SurfaceFailure =
  /** The message was deleted, or can no longer be edited. */
  | 'message-gone'
  /** The place is deleted, locked or closed to the bot, or the platform refuses this message for good. */
  | 'refused'
  /** Anything that may pass. The call may or may not have taken effect. */
  | 'unknown';

export class SurfaceError extends Error {
  override name = 'SurfaceError';
  readonly code: SurfaceFailure;

  constructor(code: SurfaceFailure, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/**
 * A platform's way out. It needs no live connection, so any worker can hold one.
 * Calls wait out rate limits, never repeat a post by themselves, and reject with a `SurfaceError`.
 */
export interface Surface {
  readonly platform: string;
  /** The least time between two previews in one place. */
  readonly previewIntervalMs: number;
  /** Splits a card into one to eight messages that each fit, with the note and the buttons on the last. */
  layOut(card: Outgoing): Outgoing[];
  /** `key` (at most 25 characters) is sent along, so that the platform can drop a repeat. Gives the message's id. */
  post(place: Place, message: Outgoing, key: string): Promise<string>;
  /** Replaces the whole message. */
  edit(place: Place, messageId: string, message: Outgoing): Promise<void>;
  /** A message that is already gone counts as removed. */
  remove(place: Place, messageId: string): Promise<void>;
  /** Ids of what `post` has put there since then, oldest first, for finding a post whose outcome is unknown. */
  postedSince(place: Place, since: Date): Promise<string[]>;
  showTyping(place: Place): Promise<void>;
  /** Where the platform has a line for what the bot is busy with. Without one, a status is a preview. */
  showStatus?(place: Place, status: string): Promise<void>;
  /** How a command is typed here, if not as `/name`. */
  spellCommand?(name: string): string;
  /** Where only this account and the bot can read. */
  openDirect(accountId: string): Promise<Place>;
  /** Where the platform has threads. */
  readonly threads?: Threads;
}

export interface Threads {
  /** A new thread shows in its channel, so nothing has to point to it there. */
  readonly showInChannel: boolean;
  /** Private where possible, with the sender in it. A refusal's message tells the user what permission is missing. */
  open(channel: Place, thread: { name: string; senderId: string; fromMessageId?: string }): Promise<Place>;
  rename(thread: Place, name: string): Promise<void>;
  /** Markdown that links to the thread. */
  mention(thread: Place): string;
}

export interface Connection {
  /** For whoever started codde: who the bot is there, and what to do first. */
  greeting: string;
  close(): Promise<void>;
}

/** What a platform's entry file exports as `adapter`. */
export interface Adapter {
  createSurface(options: { config: Config; log: Log }): Surface;
  /** Resolves once events are coming in. Rejects with a `UserError`, an `UnreachableError` if it may pass. */
  connect(options: { config: Config; log: Log; intake: Intake }): Promise<Connection>;
}
