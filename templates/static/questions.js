// Marks the questions of a page. Without it, each answer is behind "Show the answer".

{
  const { t, locales, decimalMark, parseNumbers, toAsciiDigits } = lifesimWords;
  const NUMBER = String.raw`[-+]?[.,]?\d(?:[\d.,]*\d)?(?:e[-+]?\d+)?`;
  // One number or fraction, with any words round it. Spaces have been taken out.
  // A dash that stands apart from the number may or may not be its sign, so it is not accepted.
  const REPLY = new RegExp(String.raw`^[^-±\d/]*?(${NUMBER})(?:/(${NUMBER}))?(?!-$)([^\d^]*)$`);
  // Every dash, the signs that only look like one, and the word.
  const MINUS = /[\p{Dash}˗⁒➖ーｰ─]|minus|negative/gu;

  /** The text in lower case with ASCII digits and signs, and without spaces or apostrophes.
   * @type {(text: string) => string} */
  const normalize = (text) =>
    toAsciiDigits(text)
      .toLowerCase()
      .replace(/[\s'’٬\p{Cf}]/gu, "")
      .replaceAll(t("minus").toLowerCase(), "-")
      .replace(MINUS, "-")
      .replace("٪", "%")
      .replace("٫", decimalMark);

  /** The digits, and the word, with which the language spells a number in some style.
   * @type {(number: number, style: Intl.NumberFormatOptions) => string[]} */
  const formatParts = (number, style) => {
    const text = normalize(new Intl.NumberFormat(locales, style).format(number));
    return [text.replace(/\D/g, ""), text.replace(/\d/g, "")];
  };

  /** The factor that a word such as "million" stands for, or 1.
   * @type {(unit: string) => number} */
  const factorOf = (unit) => {
    let [factor, longest] = [1, 0];
    for (let power = 3; power <= 9; power++) {
      for (const count of [1, 2, 5]) {
        const [digits, word] = formatParts(count * 10 ** power, {
          notation: "compact",
          compactDisplay: "long",
        });
        if (digits === String(count) && word.length > longest && unit.startsWith(word)) {
          [factor, longest] = [10 ** power, word.length];
        }
      }
    }
    return factor;
  };

  /** @type {(text: string) => boolean} */
  const saysPerCent = (text) =>
    text.includes("%") ||
    text.includes(formatParts(5, { style: "unit", unit: "percent", unitDisplay: "long" })[1]);

  /** Parse a reply such as "143 cells" or "51.5%". Returns its possible values, the likeliest
   * first, and the numbers that its digits could be.
   * @type {(reply: string, right: number, question: string) => {values: number[], numbers: number[]}} */
  const parseReply = (reply, right, question) => {
    const [, digits = "", below = "1", unit = ""] = normalize(reply).match(REPLY) ?? [];
    const numbers = parseNumbers(digits);
    let scales = [factorOf(unit)];
    // An author may give a share as 0.515, or ask for a percentage and give 51.5.
    if (saysPerCent(unit)) {
      if (Math.abs(right) > 1) scales = [1, 0.01];
      else scales = saysPerCent(normalize(question)) ? [0.01, 1] : [0.01];
    }
    const values = scales.map((scale) => (numbers[0] * scale) / parseNumbers(below)[0]);
    return { values: values.filter(Number.isFinite), numbers };
  };

  /** @param {HTMLFormElement} form */
  const initQuestion = (form) => {
    const query = (/** @type {string} */ selector) =>
      /** @type {HTMLElement} */ (form.querySelector(selector));
    const [right, within] = [Number(form.dataset.right), Number(form.dataset.within)];
    const hasChoices = form.querySelector("[type=radio]") !== null;
    // The answer is printed to four places, or to three figures if it is small.
    const rounding = Number.isInteger(right) ? 0 : Math.min(5e-5, 5e-3 * Math.abs(right));
    const slack = Math.max(within, rounding) + Number.EPSILON * Math.abs(right);
    query("button").hidden = false;
    query(".solution").hidden = true;
    form.addEventListener("input", () => {
      query(".mark").textContent = "";
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = String(new FormData(form).get("reply") ?? "");
      const { values, numbers } = parseReply(typed, right, query("legend").textContent);
      const isRight = values.some((reply) => Math.abs(reply - right) <= slack);
      // The language's own reading of "1.256" stands, unless it is the wrong kind of number.
      const isUnclear =
        numbers.length > 1 && Number.isInteger(values[0]) !== Number.isInteger(right);
      if (values.length === 0) {
        const request = /\p{Nd}/u.test(typed)
          ? t("Type just one number.")
          : t("Type a number first.");
        query(".mark").textContent = hasChoices ? t("Pick one first.") : request;
        return;
      }
      if (isUnclear && !isRight) {
        const [small, large] = numbers.sort((a, b) => Math.abs(a) - Math.abs(b));
        const decimal = small.toFixed(4).replace(".", decimalMark);
        query(".mark").textContent = t(
          "That could be read in two ways. Write {whole} for the whole number, or {decimal} for the decimal.",
          { whole: String(large), decimal },
        );
        return;
      }
      const hint = values[0] < right ? t("Not quite. Try higher.") : t("Not quite. Try lower.");
      if (isRight) query(".mark").textContent = t("Correct.");
      else query(".mark").textContent = hasChoices ? t("Not quite.") : hint;
      query(".explanation").hidden = !isRight;
      query(".solution").hidden = isRight;
    });
  };

  for (const form of document.forms) if (form.matches(".question")) initQuestion(form);
}
