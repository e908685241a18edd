// Loads the search box's parts, or the glossary's, on first use.

(() => {
  const folder = new URL("lookup/", /** @type {HTMLScriptElement} */ (document.currentScript).src);

  /** Load scripts and style sheets. The scripts run in the order given.
   * @type {(...names: string[]) => Promise<unknown>} */
  const load = (...names) =>
    Promise.all(
      names.map((name) => {
        const href = new URL(name, folder).href;
        const element = name.endsWith(".css")
          ? Object.assign(document.createElement("link"), { rel: "stylesheet", href })
          : Object.assign(document.createElement("script"), { src: href, async: false });
        return new Promise((onload, onerror) => {
          document.head.append(Object.assign(element, { onload, onerror }));
        });
      }),
    );

  /** @param {HTMLElement} box */
  function initSearch(box) {
    const words = box.dataset.words ? [new URL(box.dataset.words, document.baseURI).href] : [];
    const waitForUse = () => box.addEventListener("focusin", start, { once: true });
    function start() {
      load("lookup.css", ...words, "box.js").then(
        () => lifesimInitSearchBox(box, load),
        waitForUse,
      );
    }
    box.hidden = false;
    if (box.contains(document.activeElement)) start();
    else waitForUse();
  }

  /** @type {Promise<unknown> | undefined} */
  let terms;
  let isTouch = false;

  /** Show a definition if the event is on a link to a term of this site.
   * @param {UIEvent} event */
  async function onLinkEvent(event) {
    if (event.type === "pointerover") isTouch = Reflect.get(event, "pointerType") === "touch";
    const link = /** @type {Element} */ (event.target).closest?.("a[href*='#']");
    if (!(link instanceof HTMLAnchorElement) || link.host !== location.host) return;
    if (link.matches("nav a, .lookup a, .skip, .definition a, [href*='=']")) return;
    const isFirstTap = event.type === "click" && isTouch && event.detail > 0 && !link.dataset.shown;
    const isFocus = event.type === "focusin" && link.matches(":focus-visible");
    if (!(isFirstTap || isFocus || (event.type === "pointerover" && !isTouch))) return;
    if (isFirstTap) event.preventDefault();
    terms ??= load("lookup.css", "definitions.js", "terms.js");
    const isTerm = await terms.then(
      () => lifesimShowDefinition(link, event.type, new URL("../..", folder)),
      () => false,
    );
    if (isFirstTap && !isTerm) link.click();
  }

  const box = document.querySelector(".lookup");
  if (box instanceof HTMLElement) initSearch(box);
  for (const type of /** @type {const} */ (["pointerover", "focusin", "click"])) {
    if ("popover" in document.body) document.addEventListener(type, onLinkEvent);
  }
})();
