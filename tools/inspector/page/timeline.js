// The Timeline view: a column for each character, in which the author chooses who acts next.
import { html, soft, update } from "./dom.js";
import { ask, cast, choose, clock, command, Gatherer, isA, isLive, session, spoken, tell } from "./session.js";
import { explain } from "./why.js";

/** @typedef {import("./session.js").Message} Message */

const COLUMNS_MAX = 12;
const ROWS_MAX = 150;

/** An act keeps the row in which it started, and shows how it ended. @param {Message[]} events */
function rowsOf(events) {
  const endings = new Map(events.filter((event) => event.kind === "action").map((event) => [event.id, event]));
  return events.filter((event) => event.kind === "speech" || event.status === "started")
    .map((event) => ({ event, ending: event.kind === "action" ? endings.get(event.id) : undefined })).slice(-ROWS_MAX);
}

/** @param {Message} event @param {Message | undefined} ending */
const entry = (event, ending) => (ending
  ? html("button", { class: `deed ${ending.status}`, "data-key": event.id, title: ending.reason ?? "Why?", onclick: () => explain(event) },
    tell(event), ["failed", "cancelled"].includes(ending.status) && soft(` (${ending.status})`))
  : html("div", { class: "line" }, `“${event.text}”`));

/** What the character would do next, and the request that has it do so. @param {string} name @param {Message} open */
async function wishOf(name, open) {
  const choice = open.choices?.find((/** @type {Message} */ each) => each.actor === name);
  const objective = open.objectives?.find((/** @type {Message} */ each) => each.actor === name);
  if (choice) return { text: tell(choice), request: { type: "choose", id: choice.id } };
  if (objective) return { text: tell(objective), request: { type: "do", action: objective.name, args: objective.args } };
  const mind = await ask({ type: "mind", character: name });
  const next = mind.plan?.[0] ?? mind.intentions?.[0]?.goal;
  return { text: next ? `Busy with ${next}` : "Wants nothing now", request: null };
}

/** The form in which the author acts as a played character. */
class Player {
  element = html("form", { class: "row push", id: "player", onsubmit: (event) => { event.preventDefault(); this.#act(); } });
  #who = html("select", { "aria-label": "Played character", onchange: () => this.#listActions() });
  #action = html("select", { "aria-label": "Action", onchange: () => this.#listArguments() });
  #args = html("span", { class: "row" });

  refresh() {
    const played = cast().filter((each) => each.played).map((each) => each.name);
    this.element.hidden = !played.length || !isLive();
    if (update(this.element, [played, session.story.actions], () => [soft("Act as"), this.#who, this.#action, this.#args, html("button", { class: "primary" }, "Do")])) {
      this.#who.replaceChildren(...played.map((name) => html("option", { value: name }, spoken(name))));
      this.#listActions();
    }
  }

  #listActions() {
    const kind = cast().find((each) => each.name === this.#who.value)?.kind;
    const actions = session.story.actions.filter((/** @type {Message} */ each) => each.performer && isA(kind, each.args[0]));
    this.#action.replaceChildren(...actions.map((/** @type {Message} */ each) => html("option", {}, each.name)));
    this.#listArguments();
  }

  #listArguments() {
    const action = session.story.actions.find((/** @type {Message} */ each) => each.name === this.#action.value);
    const fields = (action?.args ?? []).map((/** @type {string} */ kind, /** @type {number} */ index) => {
      const label = { "aria-label": action.parameters[index], required: true };
      const fitting = session.story.objects.filter((/** @type {Message} */ each) => isA(each.kind, kind));
      return kind === "number" ? html("input", { ...label, type: "number", step: "any", value: 1 })
        : html("select", label, fitting.map((/** @type {Message} */ each) => html("option", {}, each.name)));
    });
    this.#args.replaceChildren(...fields.slice(1));
  }

  #act() {
    const fields = /** @type {HTMLInputElement[]} */ ([...this.#args.children]);
    command({ type: "do", action: this.#action.value, args: [this.#who.value, ...fields.map((field) => (field.type === "number" ? Number(field.value) : field.value))] });
  }
}

/** @returns {import("./session.js").View} */
export function timelineView() {
  const [head, body, foot] = [html("thead"), html("tbody"), html("tfoot")];
  const sheet = html("div", { class: "card sheet" }, html("table", {}, head, body, foot));
  const directs = html("input", { type: "checkbox", id: "directs", onchange: () => command({ type: "turns", by: directs.checked ? "author" : "story" }) });
  const [gatherer, player] = [new Gatherer(), new Player()];

  /** @param {{ text: string, request: Message | null }} wish @param {string} name */
  const drawWish = ({ text, request }, name) => html("td", {},
    html("div", { class: request ? "wish" : "wish idle" }, text),
    html("button", { class: "primary act", "data-key": name, "aria-label": `Act: ${spoken(name)}`, disabled: !request || !isLive(), onclick: () => request && command(request) }, "Act"));

  async function refresh() {
    const names = [...new Set([...cast().slice(0, COLUMNS_MAX).map((each) => each.name), ...session.chosen ? [session.chosen] : []])];
    const open = await ask({ type: "objectives" });
    const wishes = await Promise.all(names.map((name) => wishOf(name, open)));
    const rows = rowsOf(await gatherer.gather(names.flatMap((name) => [`action/${name}/`, `speech/${name}/`]), 2 * ROWS_MAX));
    const isAtEnd = sheet.scrollHeight - sheet.scrollTop - sheet.clientHeight < 40;
    directs.checked = open.turns === "author";
    directs.disabled = !isLive();
    player.refresh();
    update(head, names, () => html("tr", {}, html("th"), names.map((name) =>
      html("th", {}, html("button", { class: "link", title: "Open its mind", onclick: () => { choose(name); session.show("Mind"); } }, spoken(name))))));
    update(body, [names, rows], () => [
      rows.map(({ event, ending }) => html("tr", {}, html("td", {}, clock(event.tick)), names.map((name) => html("td", {}, name === event.actor && entry(event, ending))))),
      html("tr", { class: "filler" }, html("td"))]);
    update(foot, [names, wishes, isLive()], () => html("tr", {}, html("td", {}, "Next"), wishes.map((wish, index) => drawWish(wish, names[index]))));
    if (isAtEnd) sheet.scrollTop = sheet.scrollHeight;
  }

  return {
    name: "Timeline",
    refresh,
    element: html("section", { id: "timeline" },
      html("div", { class: "row" }, html("label", {}, directs, " Characters wait for me to press Act"), player.element), sheet),
  };
}
