// Explanations: a chain of steps, beside the source line that the chosen step cites.
import { byId, empty, html, soft, tag, update } from "./dom.js";
import { ask, session, tell } from "./session.js";

/** @typedef {import("./session.js").Message} Message */

/** @type {{ era: number, files: Message[] }} */
let sources = { era: -1, files: [] };
let asked = 0;

/** @param {Message} step */
async function showSource(step) {
  if (sources.era !== session.era) sources = { era: session.era, files: (await ask({ type: "files" }, null)).files ?? [] };
  const lines = sources.files.find((file) => file.name === step.file)?.text.split("\n");
  byId("why-source").replaceChildren(html("h3", {}, step.file), lines
    ? html("ol", { class: "source code" }, lines.map((/** @type {string} */ line, /** @type {number} */ index) =>
      html("li", { class: index + 1 === step.line ? "cited" : "" }, html("span", {}, index + 1), html("span", {}, line))))
    : empty("This file is not among the story's."));
  byId("why-source").querySelector(".cited")?.scrollIntoView({ block: "center" });
}

/**
 * Nests a flat list by its `depth`.
 * @param {Message[]} steps @param {(step: Message) => import("./dom.js").Child} draw
 */
export function nest(steps, draw) {
  const lists = [html("ul", { class: "tree" })];
  for (const step of steps) {
    lists.length = Math.min(lists.length, step.depth + 1);
    if (lists.length <= step.depth && lists[lists.length - 1].lastElementChild) {
      lists.push(/** @type {Element} */ (lists[lists.length - 1].lastElementChild).appendChild(html("ul")));
    }
    lists[lists.length - 1].append(html("li", {}, draw(step)));
  }
  return lists[0];
}

/** @param {Message} step @param {() => void} open */
const drawStep = (step, open) => [
  step.reason && [tag(step.reason.replaceAll("_", " "), "warn"), " "], step.text, " ",
  step.file && html("button", { class: "link code", onclick: open }, `${step.file.split("/").pop()}:${step.line}`)];

/** Opens steps that are at hand already. @param {string} title @param {Message[]} steps @param {Message} [first] */
export function present(title, steps, first = steps.find((step) => step.file)) {
  asked++;
  byId("why-title").textContent = title;
  update(byId("why-chain"), asked, () => (steps.length ? nest(steps, (step) => drawStep(step, () => showSource(step))) : null));
  byId("why-source").replaceChildren();
  if (!byId("why").open) byId("why").showModal();
  if (first) showSource(first);
}

/** Steps inside a view. Each citation opens them all, at its own line. @param {string} title @param {Message[]} steps */
export const chain = (title, steps) => nest(steps, (step) => drawStep(step, () => present(title, steps, step)));

/** @param {string} title @param {Message} request A `why` or a `why_not`. */
export async function inquire(title, request) {
  present(title, []);
  const turn = asked;
  byId("why-chain").replaceChildren(soft("Replaying…"));
  const reply = await ask(request, null).catch((error) => ({ ok: false, error, summary: "", steps: [] }));
  if (turn !== asked || !byId("why").open) return;
  if (reply.ok) present(request.type === "why" ? title : reply.summary, reply.steps);
  else byId("why-chain").replaceChildren(empty(reply.error.message));
}

/** @param {Message} event The one that started an act. */
export const explain = (event) =>
  inquire(`Why? ${tell(event)}`, { type: "why", character: event.actor ?? "director", act: event.id, tick: event.tick });
