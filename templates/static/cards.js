// A card moves only while it is on screen, so its film is not fetched before then.

(() => {
  const allowsMotion = matchMedia("screen and (prefers-reduced-motion: no-preference)");
  const observer = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      const card = /** @type {HTMLImageElement} */ (target);
      const file = card.src.replace(/\w+$/, isIntersecting && allowsMotion.matches ? "gif" : "png");
      if (file !== card.src) card.src = file;
    }
  });
  function observeCards() {
    observer.disconnect();
    for (const card of document.querySelectorAll("img.card:not([data-still])")) {
      observer.observe(card);
    }
  }
  allowsMotion.addEventListener("change", observeCards);
  observeCards();
})();
