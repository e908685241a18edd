// Helpers for messages, and the error whose message is shown to the reader.

export const { t, tn, numeral, either, point, readingsOf, withPlainDigits, foldForSearch } =
  lifesimWords;

/** Bad input, or a limit that was reached. Its message is shown to the reader. */
export class Refusal extends Error {}

/** Throw a Refusal with the message unless the condition holds.
 * @type {(condition: unknown, message: string) => asserts condition} */
export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}

/** Join sentences with spaces, and skip the empty ones.
 * @type {(...texts: string[]) => string} */
export const sentences = (...texts) => texts.filter(Boolean).join(" ");

/** @type {(size: {width: number, height: number}) => string} */
export const sizeText = ({ width, height }) => `${numeral(width)} × ${numeral(height)}`;

/** The reader's own text in quotation marks, cut short if it is long.
 * @type {(whole: string) => string} */
export function quoted(whole) {
  const text = whole.length > 60 ? `${whole.slice(0, 60)}…` : whole;
  return t("“{text}”", { text });
}
