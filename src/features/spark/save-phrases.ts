const LEAD = String.raw`(?:(?:ok(?:ay)?|so|now|yes|yeah|great|good|cool|nice|alright|right|and|then|please|just|thanks|thank you|perfect|done|got it)[,!]?\s+)*`;
const ASK = String.raw`(?:(?:let'?s|let us|(?:can|could|shall) (?:you|we)|i(?:'d like| want) to|go ahead and|time to)\s+)?(?:please\s+|just\s+)?`;
const OBJECT = String.raw`(?:\s+(?:this|that|it|(?:this|that|the|my) (?:one|concept|insight|idea|explanation)))?`;
const TAIL = String.raw`(?:\s+as a concept)?(?:,?\s+(?:now|please|then|thanks|for me|for now))*`;
const PHRASE = `${LEAD}${ASK}(?:save${OBJECT},? (?:and|then|and then) )?(?:(?:save|(?<publish>publish))${OBJECT}|(?<write>write) (?:this|that|it) up)${TAIL}`;

// The request has to be a sentence of its own, since "they cache it and save it" and "don't save this" are none.
const AT_END = new RegExp(
  String.raw`(?:^|(?<=[.!?\n])\s*|\s*(?:[,;]|\s[-–—])\s+(?=${LEAD}let))${PHRASE}[\s.!?✅]*$`,
  'iu',
);
const AT_START = new RegExp(String.raw`^${PHRASE}\s*(?:[:.!\n]|\s[-–—])\s*`, 'iu');
/** A request at the end is looked for in this much of a message. */
const TAIL_LENGTH = 200;

export interface SaveRequest {
  writeUp: boolean;
  /** What else the message says. */
  rest: string;
}

/** Finds an English request to save or publish. Other wordings and languages are the agent's to notice. */
export function findSaveRequest(message: string): SaveRequest | null {
  const text = message.trim();
  if (/^[✅✔☑]\uFE0F?$/u.test(text)) return { writeUp: false, rest: '' };
  const plain = text.replaceAll('’', "'");
  const skipped = Math.max(0, plain.length - TAIL_LENGTH);
  const atEnd = AT_END.exec(plain.slice(skipped));
  const match = atEnd ?? AT_START.exec(plain);
  if (!match) return null;
  const rest = atEnd ? text.slice(0, skipped + atEnd.index) : text.slice(match[0].length);
  return { writeUp: Boolean(match.groups?.publish ?? match.groups?.write), rest: rest.trim() };
}
