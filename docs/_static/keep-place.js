// Holds the reader's place while the widgets are drawn. The browser remembers it in pixels from the
// top, but on a phone a widget's height is known only once it is drawn, and changes with its stage.
{
  const article = document.querySelector("article");
  const blocks = [...article.querySelectorAll("section > :not(section, span)")];
  const key = () => `place ${location.href}`;

  addEventListener("pagehide", () => {
    // The first block to start on the screen, or else the widget that fills it.
    const tops = blocks.map((block) => block.getBoundingClientRect().top);
    const first = tops.findIndex((top) => top >= 0 && top < innerHeight);
    const index = first < 0 ? tops.findLastIndex((top) => top < 0) : first;
    sessionStorage.setItem(key(), JSON.stringify({ index, top: tops[index] }));
  });

  const returning = performance.getEntriesByType("navigation")[0].type !== "navigate";
  const left = returning && JSON.parse(sessionStorage.getItem(key()));

  function goToPlace() {
    const block = left && blocks[left.index];
    if (block) scrollBy(0, block.getBoundingClientRect().top - left.top);
    else document.querySelector(":target")?.scrollIntoView();
  }

  // In every frame, since the browser makes attempts of its own for as long as the page loads.
  let holding = true;
  function hold() {
    if (!holding) return;
    goToPlace();
    requestAnimationFrame(hold);
  }
  hold();

  const letGo = () => {
    holding = false;
  };
  for (const type of ["wheel", "pointerdown", "keydown", "hashchange"]) {
    addEventListener(type, letGo, { passive: true, capture: true });
  }
  const heard = (target, type) => new Promise((done) => target.addEventListener(type, done));
  Promise.all([heard(window, "load"), heard(document, "pw-mounted")]).then(async () => {
    // A widget measures its panels in its first frame, and draws them in the second.
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    letGo();
  });
}
