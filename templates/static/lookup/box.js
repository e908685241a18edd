// The search box: a combobox whose list holds links to what was found.

/** @type {(box: HTMLElement, load: (...names: string[]) => Promise<unknown>) => void} */
// biome-ignore lint/correctness/noUnusedVariables: lookup.js calls it
var lifesimInitSearchBox = (() => {
  const { t, tn } = lifesimWords;
  const root = new URL("../..", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  /** @type {Record<string, string>} */
  const KINDS = {
    pattern: t("Pattern"),
    run: t("Recorded run"),
    timelapse: t("Timelapse"),
    survey: t("Survey"),
  };

  /** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
  function createElement(tag, properties, ...children) {
    const created = Object.assign(document.createElement(tag), properties);
    created.append(...children);
    return created;
  }

  /** @type {(found: SearchResult, number: number) => HTMLElement} */
  function optionFor({ kind, address, language, page, title, excerpt }, number) {
    const languageAttributes = { lang: language, dir: "auto" };
    const where = address.includes("#")
      ? createElement("small", languageAttributes, page)
      : createElement("small", {}, KINDS[kind] ?? "");
    const pieces = excerpt.map((piece, at) => (at % 2 ? createElement("mark", {}, piece) : piece));
    return createElement(
      "a",
      { id: `lookup-${number}`, role: "option", tabIndex: -1, href: new URL(address, root).href },
      createElement("b", languageAttributes, title),
      where,
      createElement("span", languageAttributes, ...pieces),
    );
  }

  return (box, load) => {
    const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
    const list = createElement("div", {
      id: "lookup-list",
      role: "listbox",
      ariaLabel: t("Results"),
    });
    const status = createElement("p", { role: "status" });
    const panel = createElement("div", { className: "lookup-results" }, list, status);
    box.append(panel);
    Object.assign(input, { autocomplete: "off", spellcheck: false, enterKeyHint: "go" });
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", list.id);

    /** @type {Promise<(query: string) => SearchResult[]> | undefined} */
    let engine;
    let [isReady, isOpen, chosen] = [false, false, 0];

    function loadEngine() {
      engine ??= load("minisearch/minisearch-7.2.0.js", "ranking.js", "index.js").then(() =>
        lifesimCreateSearch(Reflect.get(globalThis, "lifesimIndex"), document.documentElement.lang),
      );
      return engine;
    }

    /** @param {number} number */
    function choose(number) {
      const options = [...list.children];
      chosen = (number + options.length) % options.length;
      for (const [at, option] of options.entries()) option.ariaSelected = String(at === chosen);
      if (options[chosen]) input.setAttribute("aria-activedescendant", options[chosen].id);
      else input.removeAttribute("aria-activedescendant");
    }

    /** @type {(found: SearchResult[], message: string) => void} */
    function show(found, message) {
      list.replaceChildren(...found.map(optionFor));
      list.hidden = !found.length;
      list.scrollTop = 0;
      input.ariaExpanded = String(!list.hidden);
      status.textContent = message;
      choose(0);
    }

    function close() {
      isOpen = false;
      show([], "");
    }

    async function update() {
      isOpen = Boolean(input.value.trim());
      if (!isOpen) close();
      else if (!isReady) show([], t("Searching…"));
      const find = await loadEngine().catch(() => undefined);
      isReady = Boolean(find);
      if (!find) engine = undefined; // the next letter tries again
      if (!isOpen) return;
      if (!find) return show([], t("The search could not be loaded."));
      const found = find(input.value);
      const count = tn("{n} result", "{n} results", found.length);
      show(found, found.length ? count : t("Nothing matches."));
    }

    input.addEventListener("keydown", async (event) => {
      if (event.isComposing || event.keyCode === 229) return; // the key is choosing a character
      if (event.key === "ArrowDown" || event.key === "ArrowUp") {
        event.preventDefault();
        if (list.hidden) return update();
        choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
        list.children[chosen].scrollIntoView({ block: "nearest" });
      } else if (event.key === "Enter") {
        if (list.hidden) await update();
        /** @type {HTMLElement | undefined} */ (list.children[chosen])?.click();
      } else if (event.key === "Escape") {
        if (!isOpen) input.value = "";
        close();
      }
    });
    input.addEventListener("input", update);
    input.addEventListener("focus", update);
    input.addEventListener("click", () => {
      if (!isOpen) update();
    });
    // A phone's reader may put the keyboard away to see the list, so losing focus is not enough.
    for (const type of ["focusin", "pointerdown"]) {
      document.addEventListener(type, ({ target }) => {
        if (!box.contains(/** @type {Node} */ (target))) close();
      });
    }
    list.addEventListener("mousedown", (event) => event.preventDefault());
    list.addEventListener("click", () => setTimeout(close));
    close();
    if (document.activeElement === input) update();
  };
})();
