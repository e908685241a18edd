// Helpers for messages, and the error whose message is shown to the reader.

export const {
  t,
  tn,
  formatNumber,
  listAlternatives,
  decimalMark,
  parseNumbers,
  toAsciiDigits,
  foldForSearch,
} = lifesimWords;

/** Bad input, or a limit that was reached. Its message is shown to the reader. */
export class UserError extends Error {}

/** Throw a UserError with the message unless the condition holds.
 * @type {(condition: unknown, message: string) => asserts condition} */
export function ensure(condition, message) {
  if (!condition) throw new UserError(message);
}

/** Join sentences with spaces, and skip the empty ones.
 * @type {(...texts: string[]) => string} */
export const joinSentences = (...texts) => texts.filter(Boolean).join(" ");

/** @type {(size: {width: number, height: number}) => string} */
export const formatSize = ({ width, height }) => `${formatNumber(width)} × ${formatNumber(height)}`;

/** The reader's own text in quotation marks, cut short if it is long.
 * @type {(whole: string) => string} */
export function quote(whole) {
  const text = whole.length > 60 ? `${whole.slice(0, 60)}…` : whole;
  return t("“{text}”", { text });
}
