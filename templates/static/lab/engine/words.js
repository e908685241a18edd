// Small pieces of wording, and the error that carries a message for the reader.

export const { t, tn, numeral, either, point, readingsOf, withPlainDigits, foldForSearch } =
  lifesimWords;

/** Input that the lab will not take. Its message is written for the reader. */
export class Refusal extends Error {}

/** @type {(condition: unknown, message: string) => asserts condition} */
export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}

/** Those of some whole sentences that apply, one after another.
 * @type {(...said: unknown[]) => string} */
export const sentences = (...said) => said.filter((it) => it && typeof it === "string").join(" ");

/** @type {(size: {width: number, height: number}) => string} */
export const sizeText = ({ width, height }) => `${numeral(width)} × ${numeral(height)}`;

/** The reader's own text in quotation marks, cut short if it is long.
 * @type {(whole: string) => string} */
export function quoted(whole) {
  const text = whole.length > 60 ? `${whole.slice(0, 60)}…` : whole;
  return t("“{text}”", { text });
}
