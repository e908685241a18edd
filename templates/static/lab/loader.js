// Browsers will not import module files on a page opened by double click. So the build puts the
// modules' text after this function, and each module is imported from memory. The style sheets
// beside the modules come along too, so they are there even where an author has replaced lab.css.

/** @type {(sources: Record<string, string>, styles: string) => Promise<void>} */
// biome-ignore lint/correctness/noUnusedVariables: the build appends the call
async function loadLab(sources, styles) {
  // An import statement, or an `import()` in a list.
  const IMPORT = /(from "|import\(")(\.[\w./-]+\.js)(";|"\),)/g;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  script.after(Object.assign(document.createElement("style"), { textContent: styles }));
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @type {(name: string) => string} */
  function addressOf(name) {
    if (!addresses[name]) {
      const linked = sources[name].replace(
        IMPORT,
        (_, before, path, after) =>
          before + addressOf(new URL(path, `file:///${name}`).pathname.slice(1)) + after,
      );
      addresses[name] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
    }
    return addresses[name];
  }
  const { start } = await import(addressOf("page/main.js"));
  start(new URL("..", script.src));
}
