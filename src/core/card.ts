/**
 * Whatever the bot shows, as data. Each adapter renders it within its own limits.
 * Cards are stored, so their fields, and the operation names in their buttons, are a stored format.
 */
export interface Card {
  /** Plain text. A card with a title is framed; one without reads as an ordinary message. */
  title?: string;
  url?: string;
  /** Markdown, of any length. */
  body?: string;
  fields?: Field[];
  /** One quiet line of plain text at the end. */
  note?: string;
  tone?: 'success' | 'warning';
  buttons?: Button[];
  /** Names the record that the card shows, such as `concept:<id>`, so that a newer state can replace it. */
  slot?: string;
  /** The task that a reply, reaction or click on it goes to. By default, the one that it was made in. */
  taskId?: string | null;
  /** The user's message whose words its buttons carry, so that they follow an edit of it. */
  carries?: { origin: string; text: string };
}

export interface Field {
  /** Plain text. Empty where the field goes on under the name before it. */
  name: string;
  /** Markdown. */
  value: string;
}

export interface Button {
  label: string;
  operation: string;
  input?: Record<string, unknown>;
  style?: 'primary' | 'danger';
  /** Opens the operation's form; its answers are added to `input`. */
  opensForm?: boolean;
  /** A click takes the buttons that share this name off the card, so only the first counts. */
  once?: string;
}

export interface Form {
  title: string;
  /** One to five. */
  fields: FormField[];
}

export interface FormField {
  name: string;
  label: string;
  value: string;
  maxLength: number;
  multiline?: boolean;
  optional?: boolean;
}
