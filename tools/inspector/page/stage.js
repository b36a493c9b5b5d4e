// The Stage view: where everyone is, and where the chosen character thinks they are.
import { Board } from "./board.js";
import { card, code, empty, html, items, soft, tag, update } from "./dom.js";
import { outlookOf, parseFact } from "./outlook.js";
import { ask, cast, choose, clock, Gatherer, session, spoken, tell } from "./session.js";
import { explain } from "./why.js";

/** @typedef {import("./session.js").Message} Message */

const OCCUPANTS_SHOWN = 40;

/** @param {string} name */
const chip = (name) => html("button", {
  class: "chip", "data-key": name, "aria-pressed": String(name === session.chosen),
  onclick: () => choose(name === session.chosen ? null : name),
}, spoken(name));

/**
 * A story with no map has places that are only names.
 * @param {Element} rooms @param {import("./outlook.js").Outlook | null} outlook
 */
async function showRooms(rooms, outlook) {
  /** @type {Map<string, string[]>} */ const occupants = new Map();
  const [places, state] = [await ask({ type: "state", predicate: "place" }), await ask({ type: "state", predicate: "at" })];
  for (const fact of places.facts ?? []) occupants.set(parseFact(fact).args[0], []);
  for (const { args, negated } of (state.facts ?? []).map(parseFact)) if (!negated) occupants.get(args[1])?.push(args[0]);
  const ghosts = [...outlook?.places ?? []].filter(([, belief]) => belief.wrong);
  /** @param {string} name */
  const hasMind = (name) => session.story.objects.find((/** @type {Message} */ each) => each.name === name)?.mind ?? true;
  update(rooms, [[...occupants], ghosts, session.chosen], () => [...occupants].map(([place, names]) =>
    card(spoken(place), html("div", { class: "row" },
      names.slice(0, OCCUPANTS_SHOWN).map((name) => (hasMind(name) ? chip(name) : soft(spoken(name)))),
      names.length > OCCUPANTS_SHOWN && soft(`and ${names.length - OCCUPANTS_SHOWN} more`),
      ghosts.filter(([, belief]) => belief.place === place).map(([name]) =>
        html("span", { class: "chip ghost", title: "Believed to be here, but is not" }, `${spoken(name)}?`))))));
}

/** @param {Message} belief */
const mistake = (belief) => [
  html("div", {}, code(belief.fact), " ", soft(`since ${clock(belief.tick)}`)),
  html("div", {}, tag("in truth", "bad"), " ", belief.truth ? code(belief.truth) : "not so"),
];

/** @param {Message} event */
const happening = (event) => [soft(clock(event.tick)), " ", event.kind === "speech"
  ? [spoken(event.actor), ": ", html("i", {}, `“${event.text}”`)]
  : html("button", { class: "link", "data-key": event.id, title: "Why?", onclick: () => explain(event) }, tell(event))];

/** @returns {import("./session.js").View} */
export function stageView() {
  const board = new Board();
  const rooms = html("div", { class: "rooms" });
  const legend = html("div", { class: "card legend soft" });
  const tools = html("div", { class: "tools row" },
    html("button", { "aria-label": "Zoom in", onclick: () => board.zoom(1.3) }, "+"),
    html("button", { "aria-label": "Zoom out", onclick: () => board.zoom(1 / 1.3) }, "−"),
    html("button", { onclick: () => board.fit() }, "Fit"));
  const [names, about, lately] = [html("div", { class: "row" }), html("div", { id: "outlook" }), html("div")];
  const gatherer = new Gatherer();
  /** @type {string | null} */ let followed = null;

  async function refresh() {
    const { chosen, story } = session;
    const outlook = board.outlook = chosen ? await outlookOf(chosen) : null;
    board.follows ||= chosen !== followed;
    followed = chosen;
    board.canvas.hidden = tools.hidden = legend.hidden = !story.map;
    rooms.hidden = Boolean(story.map);
    await (story.map ? board.refresh() : showRooms(rooms, outlook));
    update(legend, [chosen, board.view.left_out], () => [
      chosen ? `As ${spoken(chosen)} believes it. Faint: unknown, or thought elsewhere. Red dashes: mistaken.`
        : "The truth. Click a character to see the world as it believes it.",
      board.view.left_out > 0 && ` Zoom in to see ${board.view.left_out} more.`]);
    const shown = cast().slice(0, OCCUPANTS_SHOWN).map((each) => each.name);
    update(names, [shown, chosen], () => [...new Set(chosen ? [...shown, chosen] : shown)].map(chip));
    const mistakes = outlook?.beliefs.filter((belief) => "truth" in belief) ?? [];
    update(about, [chosen, mistakes], () => (chosen
      ? [html("div", { class: "scroll" }, items(mistakes.map(mistake), `All that ${spoken(chosen)} believes is true.`)),
        html("p", {}, html("button", { class: "link", "data-key": "mind", onclick: () => session.show("Mind") }, `Open the mind of ${spoken(chosen)}`))]
      : empty("Choose a character to see where it is mistaken.")));
    const topics = (chosen ? [chosen] : shown.slice(0, 30)).flatMap((name) => [`action/${name}/`, `speech/${name}/`]);
    const events = (await gatherer.gather(topics, 60)).filter((event) => event.kind === "speech" || event.status === "started");
    update(lately, events, () => items(events.slice(-12).reverse().map(happening), "Nothing yet."));
  }

  return {
    name: "Stage",
    refresh,
    element: html("section", { id: "stage" },
      html("div", { class: "card board" }, board.canvas, rooms, tools, legend),
      html("div", { class: "stack" }, card("Cast", names), card("Belief against truth", about), card("Lately", lately))),
  };
}
