// Small enhancements for every page. Every page can be read without them.

(() => {
  const { t } = lifesimWords;

  /** From a file, Chromium ignores `download` and leaves the page. A new tab keeps the page. */
  function keepPageOnDownload() {
    document.addEventListener("click", (event) => {
      const link = event.target instanceof Element && event.target.closest("a[download]");
      if (link instanceof HTMLAnchorElement && link.protocol === "file:") link.target = "_blank";
    });
  }

  /** Snippets need the site's address. If the site file has none, this page's own gives it. */
  function completeSnippets() {
    for (const gap of document.querySelectorAll(".site-address:empty")) {
      gap.textContent = new URL(gap.getAttribute("data-root") || ".", location.href).href;
    }
    const note = document.querySelector(".address-note");
    if (!note) return;
    if (location.protocol === "file:" || ["localhost", "127.0.0.1"].includes(location.hostname)) {
      note.textContent = t(
        "This address works only on this computer. Copy it again once the site is online.",
      );
    } else {
      note.remove();
    }
  }

  keepPageOnDownload();
  completeSnippets();
})();
