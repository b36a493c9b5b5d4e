// Finds one character by a part of its name. The story does the searching, however large its crowd.
import { byId, html, soft } from "./dom.js";
import { ask, choose } from "./session.js";

const SHOWN = 30;

/** @type {import("./session.js").Message[]} */
let found = [];
let active = 0;
let searching = Promise.resolve();

function draw() {
  const list = byId("found");
  list.replaceChildren(...found.map((each, index) => html("li", {
    id: `found-${index}`, role: "option", "aria-selected": String(index === active), onmousedown: () => pick(index),
  }, each.name, soft(each.kind))));
  if (!found.length) list.append(html("li", { class: "soft" }, "Nobody has that name"));
  list.hidden = document.activeElement !== byId("search");
  byId("search").setAttribute("aria-expanded", String(!list.hidden));
  byId("search").setAttribute("aria-activedescendant", `found-${active}`);
  list.children[active]?.scrollIntoView({ block: "nearest" });
}

/** @param {number} index */
function pick(index) {
  if (!found[index]) return;
  choose(found[index].name);
  byId("search").value = "";
  byId("search").blur();
}

async function search() {
  const text = byId("search").value.trim().replaceAll(" ", "_");
  for (const spelling of new Set([text, text.toLowerCase()])) {
    const reply = await ask({ type: "find", text: spelling, minds: true }, null).catch(() => ({ objects: [] }));
    found = (reply.objects ?? []).filter((/** @type {{mind: boolean}} */ each) => each.mind).slice(0, SHOWN);
    if (found.length) break;
  }
  active = 0;
  draw();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Enter") searching.then(() => pick(active));
  else if (event.key === "Escape") byId("search").blur();
  else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    active = Math.max(0, Math.min(found.length - 1, active + (event.key === "ArrowDown" ? 1 : -1)));
    event.preventDefault();
    draw();
  }
}

export function startSearch() {
  for (const kind of ["input", "focus"]) {
    byId("search").addEventListener(kind, () => { searching = searching.then(search); });
  }
  byId("search").addEventListener("blur", draw);
  byId("search").addEventListener("keydown", onKey);
}
