// Search, filters, flipping and copying. Every page can be read without them.
{
  // Set before the first paint, so that nothing jumps.
  document.documentElement.classList.add("js");

  /** Text without case or accents. @param {string} text */
  const folded = (text) => text.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();

  /** @type {(within: ParentNode, selector: string) => HTMLElement[]} */
  const all = (within, selector) => Array.from(within.querySelectorAll(selector));

  /** The filters live in the address's fragment, so a view can be shared. @param {HTMLFormElement} form */
  const setUpFilters = (form) => {
    const tiles = all(document, ".tile").map((tile) => ({
      tile,
      words: folded(`${tile.textContent} ${tile.dataset.words}`),
    }));
    const [[shown], [nothing], [search]] = ["#shown", "#nothing", "[name=q]"].map((one) => all(document, one));

    const apply = () => {
      const filled = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
      const wanted = new URLSearchParams(filled.filter(([, value]) => value));
      const terms = folded(wanted.get("q") ?? "").split(/\s+/);
      const [tiers, org] = [wanted.getAll("tier"), wanted.get("org")];
      let count = 0;
      for (const { tile, words } of tiles) {
        const matches =
          (tiers.length === 0 || tiers.includes(tile.dataset.tier ?? "")) &&
          (!org || tile.dataset.org === org) &&
          terms.every((term) => words.includes(term));
        tile.hidden = !matches;
        if (matches) count += 1;
      }
      shown.textContent = `${count} of ${tiles.length}`;
      nothing.hidden = count > 0;
      history.replaceState(null, "", String(wanted) ? `#${wanted}` : location.href.split("#")[0]);
    };

    const restore = () => {
      const wanted = new URLSearchParams(location.hash.slice(1));
      for (const field of form.elements) {
        if (field instanceof HTMLInputElement && field.type === "checkbox") {
          field.checked = wanted.getAll(field.name).includes(field.value);
        } else if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) {
          field.value = wanted.get(field.name) ?? "";
        }
      }
      apply();
    };

    form.addEventListener("input", apply);
    form.addEventListener("submit", (event) => event.preventDefault());
    // The fields are cleared only after this event.
    form.addEventListener("reset", () => setTimeout(apply));
    addEventListener("hashchange", restore);
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === search) return;
      event.preventDefault();
      search.focus();
    });
    restore();
  };

  /** @type {(card: HTMLElement, button: HTMLElement) => void} */
  const setUpFlip = (card, button) => {
    const [front, back] = all(card, ".card-front, .card-back");
    /** @param {boolean} flipped */
    const show = (flipped) => {
      card.classList.toggle("flipped", flipped);
      button.setAttribute("aria-pressed", String(flipped));
      front.inert = flipped;
      back.inert = !flipped;
    };
    const flip = () => show(back.inert);
    card.tabIndex = 0;
    card.setAttribute("aria-label", "The card. Enter flips it, and the arrow keys tilt it.");
    card.addEventListener("click", ({ target }) => {
      const isReading = getSelection()?.isCollapsed === false || (target instanceof Element && target.closest("a, .did"));
      if (back.inert || !isReading) flip();
    });
    card.addEventListener("keydown", (event) => {
      if (event.target !== card || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      flip();
    });
    button.addEventListener("click", flip);
    show(false);
  };

  /** @type {(snippet: HTMLElement, button: HTMLElement) => void} */
  const setUpSnippet = (snippet, button) => {
    // Built without --base-url, the page learns its address only once it is served.
    const { folder } = snippet.dataset;
    if (folder && location.protocol.startsWith("http")) {
      snippet.textContent = snippet.textContent.replaceAll(`="${folder}`, () => `="${new URL(".", location.href)}`);
    }
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(snippet.textContent);
        button.textContent = "Copied";
      } catch {
        getSelection()?.selectAllChildren(snippet);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 2000);
    });
  };

  /** Dims all but the ties of the agent under the pointer or the focus. @param {HTMLElement} chart */
  const setUpChart = (chart) => {
    /** @param {EventTarget | null} target */
    const highlight = (target) => {
      const number = target instanceof Element && target.closest(".node")?.getAttribute("data-node");
      const near = new Set();
      for (const edge of all(chart, "[data-ends]")) {
        const ends = (edge.dataset.ends ?? "").split(" ");
        if (edge.classList.toggle("near", ends.includes(number || ""))) ends.forEach((end) => near.add(end));
      }
      for (const node of all(chart, ".node")) node.classList.toggle("near", near.has(node.dataset.node));
    };
    // A chart larger than its frame starts at the best connected agent.
    const [frame, [hub]] = [chart.parentElement, all(chart, ".node")];
    frame?.scrollTo(
      hub.offsetLeft + (hub.offsetWidth - frame.clientWidth) / 2,
      hub.offsetTop + (hub.offsetHeight - frame.clientHeight) / 2,
    );
    for (const type of ["pointerover", "focusin"]) chart.addEventListener(type, ({ target }) => highlight(target));
    for (const type of ["pointerleave", "focusout"]) chart.addEventListener(type, () => highlight(null));
  };

  document.addEventListener("DOMContentLoaded", () => {
    const ids = ["filters", "card", "flip", "snippet", "copy"];
    const [filters, card, flip, snippet, copy] = ids.map((id) => document.getElementById(id));
    if (filters instanceof HTMLFormElement) setUpFilters(filters);
    if (card && flip) setUpFlip(card, flip);
    if (snippet && copy) setUpSnippet(snippet, copy);
    all(document, ".chart").forEach(setUpChart);
  });
}
