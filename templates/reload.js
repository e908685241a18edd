// `lifesim serve` adds this to each page. It shows how a build goes, and reloads after it.

/** @typedef {{built: string, building: boolean, error: string, warnings: string[]}} Status */

const built = document.querySelector("script[data-built]")?.getAttribute("data-built");
const POLL_MS = 50;

// The notices live in a shadow tree, so that a site's own styles neither reach them nor get theirs.
const notices = document.createElement("div").attachShadow({ mode: "open" });
notices.innerHTML = `<style>
  :host { all: initial; position: fixed; z-index: 99; inset: auto 0 0; color: white;
    font: 15px/1.45 system-ui, sans-serif; pointer-events: none }
  @media print { :host { display: none } }
  [role=status] { width: fit-content; margin: 12px 12px 12px auto; padding: 6px 14px;
    border: 1px solid white; border-radius: 99px; background: #222 }
  details { max-height: 50vh; overflow: auto; padding: 10px 16px; background: #574000;
    pointer-events: auto }
  details[role=alert] { background: #5c1010 }
  summary { cursor: pointer; font-weight: 600 }
  li { margin-top: 6px; font: 14px/1.45 ui-monospace, monospace; white-space: pre-wrap;
    overflow-wrap: anywhere }
  ul { margin: 0; padding-left: 18px }
</style><p role="status" hidden>Rebuilding…</p><div></div>`;
document.body.append(notices.host);
const [, running, messages] = /** @type {HTMLElement[]} */ ([...notices.children]);

/** A list under a heading that folds it away.
 * @type {(role: string, heading: string, lines: string[]) => HTMLElement} */
function notice(role, heading, lines) {
  const box = Object.assign(document.createElement("details"), { role, open: true });
  box.appendChild(document.createElement("summary")).textContent = heading;
  const list = box.appendChild(document.createElement("ul"));
  for (const line of lines) list.appendChild(document.createElement("li")).textContent = line;
  return box;
}

/** @type {(status: Status) => HTMLElement[]} */
function noticesFor({ error, warnings }) {
  if (!error) return warnings.length ? [notice("note", "Built, with warnings", warnings)] : [];
  const mistakes = error.split("\n").map((line) => line.replace(/^error: /, ""));
  const count = mistakes.length > 1 ? `${mistakes.length} mistakes` : "a mistake";
  const behind = built ? " This page is from the last good build." : "";
  return [notice("alert", `The build stopped at ${count}.${behind}`, mistakes)];
}

let shown = "";

async function poll() {
  let pause = document.hidden ? 10 * POLL_MS : POLL_MS;
  try {
    /** @type {Status} */
    const status = await (await fetch("/__lifesim/status")).json();
    if (status.built !== built) return location.reload();
    running.hidden = !status.building;
    const summary = JSON.stringify([status.error, status.warnings]);
    if (summary !== shown) messages.replaceChildren(...noticesFor(status));
    shown = summary;
  } catch {
    // The server has stopped, and may be started again.
    running.hidden = true;
    pause = 20 * POLL_MS;
  }
  setTimeout(poll, pause);
}

poll();
