// Shows a term's definition beside a link to it. static/lookup.js says when.

/** Show the definition of the term that a link leads to. Returns false if it leads to none.
 * @type {(link: HTMLAnchorElement, cause: string, root: URL) => boolean} */
// biome-ignore lint/correctness/noUnusedVariables: lookup.js calls it
var lifesimShowDefinition = (() => {
  const [MARGIN, GAP] = [8, 6]; // in pixels: from the screen's edge, and from the link
  const [REST_MS, GRACE_MS] = [150, 300]; // a pointer may pass by, or be on its way to the note

  /** @type {[path: string, lang: string, dir: string, terms: Record<string, string>][]} */
  const glossaries = Reflect.get(globalThis, "lifesimTerms");
  const note = Object.assign(document.createElement("span"), {
    id: "lookup-definition",
    className: "definition",
    popover: "manual",
    role: "note",
  });
  /** @type {HTMLAnchorElement | undefined} */
  let owner;
  let timer = 0;

  /** @type {(address: URL | HTMLAnchorElement) => string} */
  const pageOf = ({ pathname }) => decodeOrKeep(pathname).replace(/index\.html$/, "");

  /** @param {string} text */
  function decodeOrKeep(text) {
    try {
      return decodeURIComponent(text);
    } catch {
      return text;
    }
  }

  /** @type {(link: HTMLAnchorElement, root: URL) => DocumentFragment | undefined} */
  function definitionFor(link, root) {
    const anchor = decodeOrKeep(link.hash.slice(1));
    for (const [path, lang, dir, terms] of glossaries) {
      const glossary = new URL(path.split("/").map(encodeURIComponent).join("/"), root);
      if (pageOf(glossary) !== pageOf(link) || !Object.hasOwn(terms, anchor)) continue;
      const template = document.createElement("template");
      template.innerHTML = `<span>${terms[anchor]}</span>`; // as the build wrote it on that page
      Object.assign(template.content.children[0], { lang, dir });
      for (const element of template.content.querySelectorAll("*")) {
        element.removeAttribute("id");
        for (const name of ["href", "src"]) {
          const address = element.getAttribute(name);
          if (address !== null) element.setAttribute(name, new URL(address, glossary).href);
        }
      }
      return template.content;
    }
    return undefined;
  }

  /** Put the note below its link if it fits, and else on the side with more room. */
  function positionNote() {
    if (!owner) return;
    const { clientWidth, clientHeight } = document.documentElement;
    const link = owner.getBoundingClientRect();
    if (link.bottom < 0 || link.top > clientHeight) return hide();
    const [above, below] = [link.top, clientHeight - link.bottom].map(
      (room) => room - GAP - MARGIN,
    );
    const isBelow = note.scrollHeight <= below || below >= above;
    note.style.maxHeight = `${isBelow ? below : above}px`;
    const { width, height } = note.getBoundingClientRect();
    const left = Math.min(link.left + (link.width - width) / 2, clientWidth - width - MARGIN);
    note.style.left = `${Math.max(MARGIN, left)}px`;
    note.style.top = `${isBelow ? link.bottom + GAP : link.top - GAP - height}px`;
    if (note.scrollHeight > note.clientHeight) note.tabIndex = 0;
    else note.removeAttribute("tabindex");
  }

  /** The note comes straight after its link, so Tab reaches the links in it.
   * @type {(link: HTMLAnchorElement, definition: DocumentFragment) => void} */
  function show(link, definition) {
    if (link === owner || !link.isConnected) return;
    hide();
    owner = link;
    note.replaceChildren(definition);
    link.after(note);
    link.setAttribute("aria-describedby", note.id);
    link.dataset.shown = "true";
    note.showPopover();
    positionNote();
  }

  function hide() {
    const link = owner;
    owner = undefined;
    link?.removeAttribute("aria-describedby");
    link?.removeAttribute("data-shown");
    if (link) note.remove();
  }

  /** @type {(action: () => void, wait: number) => void} */
  function runLater(action, wait) {
    clearTimeout(timer);
    timer = window.setTimeout(action, wait);
  }

  /** @type {(target: EventTarget | null) => boolean} */
  const isLinkOrNote = (target) =>
    target instanceof Node && (note.contains(target) || Boolean(owner?.contains(target)));

  function hideIfLeft() {
    const IN_USE = ":hover, :focus-visible, :has(:focus-visible)";
    if (!owner?.matches(IN_USE) && !note.matches(IN_USE)) hide();
  }

  document.addEventListener("pointerout", ({ target, pointerType }) => {
    if (pointerType !== "touch" && isLinkOrNote(target)) setTimeout(hideIfLeft, GRACE_MS);
  });
  document.addEventListener("pointerdown", ({ target }) => {
    if (!isLinkOrNote(target)) hide();
  });
  document.addEventListener("focusout", ({ target, relatedTarget }) => {
    if (isLinkOrNote(target) && !isLinkOrNote(relatedTarget) && !note.matches(":hover")) hide();
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    if (note.contains(document.activeElement)) owner?.focus();
    runLater(hide, 0); // after that focus has asked for the note again
  });
  document.addEventListener("scroll", positionNote, true);
  note.addEventListener("load", positionNote, true);
  document.fonts.addEventListener("loadingdone", positionNote);
  addEventListener("resize", positionNote);
  addEventListener("hashchange", hide);
  addEventListener("pagehide", hide);

  return (link, cause, root) => {
    const definition = definitionFor(link, root);
    if (!definition) return false;
    if (cause === "pointerover") {
      runLater(() => {
        if (link.matches(":hover")) show(link, definition);
      }, REST_MS);
    } else if (cause === "click" || link.matches(":focus")) {
      show(link, definition);
    }
    return true;
  };
})();
