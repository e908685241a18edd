// Helpers to find, create and update elements. Text is only ever set as text.

/** The lab page's element with the id "lab-NAME".
 * @param {string} name */
export function labElement(name) {
  const found = document.getElementById(`lab-${name}`);
  if (!found) throw new Error(`lab.html has no element with the id "lab-${name}"`);
  return found;
}

/** @type {(name: string) => HTMLInputElement} */
export const labInput = (name) => /** @type {HTMLInputElement} */ (labElement(name));

/** @type {(selector: string, parent?: ParentNode) => HTMLElement[]} */
export const queryAll = (selector, parent = document) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children */
export function createElement(tag, attributes = {}, ...children) {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
  created.append(...children);
  return created;
}

/** A paragraph of small print.
 * @type {(...children: (Node | string)[]) => HTMLElement} */
export const createNote = (...children) => createElement("p", { class: "note" }, ...children);

/** In a tool's panel, the attribute `data-keys` lists the keys that press the button.
 * @type {(label: string, action: () => unknown, attributes?: Record<string, string>) => HTMLButtonElement} */
export function createButton(label, action, attributes = {}) {
  const created = createElement(
    "button",
    { type: "button", class: "button", ...attributes },
    label,
  );
  created.addEventListener("click", () => action());
  return created;
}

/** Set an element's text only if it differs, so that a screen reader does not repeat it.
 * @type {(target: Element, text: string) => void} */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Grey a button out. Unlike `disabled`, this lets it keep the keyboard's focus.
 * @type {(button: Element, isEnabled: boolean) => void} */
export function setEnabled(button, isEnabled) {
  const state = String(!isEnabled);
  if (button.getAttribute("aria-disabled") !== state) {
    button.setAttribute("aria-disabled", state);
  }
}

/** @type {(name: string, action: () => unknown) => void} */
export const onClick = (name, action) => labElement(name).addEventListener("click", () => action());

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export const context2d = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {(entries: {key: string, title: string, group: string}[]) => HTMLElement[]} */
export function createOptionGroups(entries) {
  const labels = [...new Set(entries.map(({ group }) => group))];
  const groups = labels.map((label) => createElement("optgroup", { label }));
  for (const { key, title, group } of entries) {
    groups[labels.indexOf(group)].append(new Option(title, key));
  }
  return groups;
}

/** Keep a drag from selecting text. WebKit does that even when the pointer is captured.
 * @param {HTMLElement} target */
export function preventTextSelection(target) {
  let isDragging = false;
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    target.addEventListener(type, () => {
      isDragging = type === "pointerdown";
    });
  }
  document.addEventListener("selectstart", (event) => {
    if (isDragging) event.preventDefault();
  });
}
