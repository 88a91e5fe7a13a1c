// A card's QR code opens a page of the gallery, with the card's key as the address's fragment.
{
  /** The did in the fragment, if there is one. A key that is cut short counts, and is no one's. */
  const scanned = () => (/^#z6M\w*$/.test(location.hash) ? `did:key:${location.hash.slice(1)}` : null);

  /** @type {(did: string | null, warning: HTMLElement, verdict: HTMLElement) => void} */
  const onAgentPage = (did, warning, verdict) => {
    const isOther = did !== null && did !== verdict.dataset.did;
    warning.hidden = !isOther;
    // A page with no verified key keeps its own warning.
    verdict.hidden = isOther && Boolean(verdict.dataset.did);
    document.getElementById("same-key")?.toggleAttribute("hidden", did === null || isOther);
  };

  /** @type {(did: string | null, warning: HTMLElement) => void} */
  const onFrontPage = (did, warning) => {
    const link = did && document.querySelector(`.tile[data-did="${did}"] a`);
    warning.hidden = did === null || Boolean(link);
    if (link instanceof HTMLAnchorElement) location.replace(link.href + location.hash);
  };

  const follow = () => {
    const moved = document.getElementById("moved");
    if (moved instanceof HTMLAnchorElement) return location.replace(moved.href + location.hash);
    const [warning, verdict] = ["other-key", "verdict"].map((id) => document.getElementById(id));
    if (warning && verdict) onAgentPage(scanned(), warning, verdict);
    else if (warning) onFrontPage(scanned(), warning);
  };

  document.addEventListener("DOMContentLoaded", follow);
  addEventListener("hashchange", follow);
}
