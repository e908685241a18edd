// Full screen, for a class. An iPhone has no full screen for a page, so there it fills the window.

import { t } from "../engine/words.js";
import { labElement, onClick, queryAll } from "../view/dom.js";

const TAB_STOPS = "button, select, [type=checkbox], [type=radio]:checked, [tabindex='0']";

/** Keep Tab within the lab's controls.
 * @type {(lab: HTMLElement, event: KeyboardEvent) => void} */
function wrapTab(lab, event) {
  const stops = queryAll(TAB_STOPS, lab).filter((stop) => stop.getClientRects().length > 0);
  if (event.shiftKey) stops.reverse();
  if (event.target !== lab && event.target !== stops.at(-1)) return;
  event.preventDefault();
  stops[0].focus();
}

/** @param {HTMLElement} lab */
export function initFullScreen(lab) {
  const button = labElement("full-screen");
  const isOn = () => lab.classList.contains("is-presenting");

  /** @param {boolean} on */
  function setFullScreen(on) {
    if (on === isOn()) return;
    lab.classList.toggle("is-presenting", on);
    button.textContent = on ? t("Leave full screen") : t("Full screen");
    // The keys that would work the grid's cursor move in time here.
    labElement("grid").tabIndex = on ? -1 : 0;
    // With the focus on a control, Space and the arrows would belong to that control.
    (on ? lab : button).focus({ preventScroll: on });
    if (on) lab.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  onClick("full-screen", () => setFullScreen(!isOn()));
  document.addEventListener("fullscreenchange", () =>
    setFullScreen(document.fullscreenElement === lab),
  );
  lab.addEventListener("keydown", (event) => {
    if (event.key === "Escape") setFullScreen(false);
    if (event.key === "Tab" && isOn()) wrapTab(lab, event);
  });
  // A button that hides itself, such as a notice's Close, would drop the focus out of the lab.
  lab.addEventListener("click", ({ detail, target }) => {
    const isGone =
      document.activeElement?.getClientRects().length === 0 || !lab.matches(":focus-within");
    if (isOn() && (isGone || (detail > 0 && !(target instanceof HTMLSelectElement)))) lab.focus();
  });
}
