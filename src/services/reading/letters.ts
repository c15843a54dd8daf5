/** For comparing two spellings of a title, whatever their case, spacing and punctuation. */
export const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
