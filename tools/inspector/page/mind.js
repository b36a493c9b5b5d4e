// The Mind view: all that is in the chosen character's head.
import { bar, card, chart, code, empty, html, items, soft, table, tag, update } from "./dom.js";
import { compare } from "./outlook.js";
import { ask, cast, choose, clock, Gatherer, now, session, spoken, tell } from "./session.js";
import { chain, explain, inquire, nest, present } from "./why.js";

/** @typedef {import("./session.js").Message} Message */

const SAMPLES_KEPT = 600;
/** @type {Record<string, string>} */
const TONES = { running: "good", yes: "good", succeeded: "good", no: "bad", failed: "bad", undecided: "warn", held_back: "warn", stopping: "warn", suspended: "warn" };

/** @param {string} state */
const mark = (state) => tag(state.replaceAll("_", " "), TONES[state]);

/** @param {Message} each */
const intention = (each) => html("div", { class: "row" },
  html("button", { class: "link code", "data-key": each.goal, title: "Why?", onclick: () => present(`Why ${each.goal}?`, each.steps) }, each.goal),
  soft(`${each.decider}${each.rank === each.decider ? "" : `, ranked as ${each.rank}`}${each.rival ? `, behind ${each.rival}` : ""}`),
  html("span", { class: "push" }, mark(each.state)));

/** @param {Message} each */
const assumption = (each) => html("details", { "data-key": each.claim, class: "argument" },
  html("summary", {}, code(each.claim), " ", mark(each.verdict), " ", soft(`for ${each.behaviors.join(", ")}`)),
  chain(`Is ${each.claim} warranted?`, each.steps));

/** @param {Message} belief */
const beliefRow = (belief) => [
  [code(belief.fact), "truth" in belief && [" ", html("span", { title: belief.truth ? `In truth ${belief.truth}` : "" }, tag("mistaken", "bad"))]],
  `${belief.source}${belief.from && belief.from !== session.chosen ? `, from ${belief.from}` : ""}`, clock(belief.tick)];

/** @param {Message} mind */
const drawPlan = (mind) => [
  mind.goals.map((/** @type {Message} */ goal) => html("p", {}, code(goal.goal), " ", mark(goal.state))),
  mind.plan.length ? html("ol", { class: "items" }, mind.plan.map((/** @type {string} */ step, /** @type {number} */ index) => html("li", {}, soft(`${index + 1}. `), code(step))))
    : empty("It has no plan now.")];

/** @param {Message} mind */
const drawMemories = (mind) => (mind.active.length ? [
  mind.recognized.map((/** @type {Message} */ each) => html("p", {}, tag("recognises", "warn"), " ", code(each.scene), " ", soft(each.status))),
  mind.active.slice(0, 12).map((/** @type {Message} */ each) => bar(each.frame, each.strength, each.strength.toFixed(2))),
] : empty("Nothing is stirring in its memory."));

/** @param {Message} event */
const deed = (event) => [soft(clock(event.tick)), " ",
  html("button", { class: "link", "data-key": event.id, title: "Why?", onclick: () => explain(event) }, tell(event))];

/** Feelings over time: as they were at each stimulus, and at each look since. */
class Moods {
  /** @type {Map<string, Map<number, number>>} */ #seen = new Map();
  #whose = "";

  /** @param {Message} feelings @param {Message[]} stimuli */
  draw(feelings, stimuli) {
    const whose = `${session.era} ${session.chosen}`;
    if (whose !== this.#whose) [this.#whose, this.#seen] = [whose, new Map()];
    const samples = [...stimuli.map((event) => [event.emotion, event.tick, event.intensity]),
      ...Object.entries(feelings).map(([name, value]) => [name, now(), value])];
    for (const [name, tick, value] of samples) this.#seen.set(name, (this.#seen.get(name) ?? new Map()).set(tick, value));
    /** @type {Map<string, [number, number][]>} */ const series = new Map();
    for (const [name, values] of this.#seen) {
      const points = [...values].sort(([a], [b]) => a - b).slice(-SAMPLES_KEPT);
      this.#seen.set(name, new Map(points));
      if (points[0][0] <= now()) series.set(name, points.filter(([tick]) => tick <= now()));
    }
    return series.size ? chart(series, series.has("mood") ? -1 : 0, 1, clock) : empty("It has no emotions.");
  }
}

/** @returns {import("./session.js").View} */
export function mindView() {
  const part = () => html("div", { class: "scroll" });
  const [intentions, assumptions, plan, goals, memories, emotions, beliefs, deeds] = [part(), part(), part(), part(), part(), html("div"), part(), part()];
  const [heading, names] = [html("h2"), html("div", { class: "row" })];
  const goal = html("input", { type: "text", placeholder: "an action, goal or fact", "aria-label": "Why not", required: true });
  const whyNot = html("form", { class: "row push", onsubmit: (event) => {
    event.preventDefault();
    inquire(`Why not ${goal.value}?`, { type: "why_not", character: session.chosen, goal: goal.value, tick: now() - 1 });
  } }, goal, html("button", {}, "Why not?"));
  const whole = html("div", { class: "grid" },
    html("div", { class: "stack" }, card("Intentions, by rank", intentions), card("Assumptions", assumptions), card("Wants and plan", plan), card("Active memories", memories)),
    html("div", { class: "stack" }, card("Goal tree", goals), card("Latest actions", deeds), card("Emotions", emotions)),
    card("Beliefs", beliefs));
  const [gatherer, moods] = [new Gatherer(), new Moods()];

  async function refresh() {
    const character = session.chosen;
    const mind = character ? await ask({ type: "mind", character }) : {};
    heading.textContent = !character ? "Choose a character" : mind.ok ? spoken(character) : mind.error.message;
    whole.hidden = whyNot.hidden = !mind.ok;
    const shown = cast().slice(0, 12).map((each) => each.name);
    update(names, [shown, character], () => shown.map((name) =>
      html("button", { class: "chip", "data-key": name, "aria-pressed": String(name === character), onclick: () => choose(name) }, spoken(name))));
    if (!mind.ok) return;
    const nodes = (await ask({ type: "tree", character })).nodes ?? [];
    const compared = await compare(mind.beliefs);
    const events = await gatherer.gather([`action/${character}/`, `feeling/${character}/`], 400);
    const started = events.filter((event) => event.status === "started").slice(-6).reverse();
    update(intentions, mind.intentions, () => items(mind.intentions.map(intention), "It intends nothing now."));
    update(assumptions, mind.assumptions, () => items(mind.assumptions.map(assumption), "It pursues no supertask, so it argues nothing."));
    update(plan, [mind.goals, mind.plan], () => drawPlan(mind));
    update(goals, nodes, () => (nodes.length ? nest(nodes, (node) => [soft(node.kind), " ", code(node.name), " ", node.state && mark(node.state), " ", soft(node.place)])
      : empty("No behaviour is running.")));
    update(deeds, started, () => items(started.map(deed), "None among the latest events."));
    update(memories, [mind.active, mind.recognized], () => drawMemories(mind));
    update(emotions, [character, now()], () => moods.draw(mind.feelings, events.filter((event) => event.kind === "feeling")));
    update(beliefs, compared, () => (compared.length ? table(["Belief", "Source", "Since"], compared.map(beliefRow)) : empty("It believes only what is public.")));
  }

  return {
    name: "Mind",
    refresh,
    element: html("section", { id: "mind", class: "stack" }, html("div", { class: "row" }, heading, names, whyNot), whole),
  };
}
