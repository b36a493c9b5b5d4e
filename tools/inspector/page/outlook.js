// The world as one character believes it, set against the truth.
import { ask, session } from "./session.js";

/** @typedef {import("./session.js").Message} Message */
/** @typedef {{ negated: boolean, predicate: string, args: string[], key: string }} Fact */

const SUBJECTS_MAX = 256;

/**
 * `key` is the same for two facts that cannot both hold.
 * @param {string} text @returns {Fact}
 */
export function parseFact(text) {
  const [, sign, predicate, inside] = /^(~?)([^( ]+)(?:\((.*)\))?/.exec(text) ?? [];
  const args = inside ? inside.split(", ") : [];
  return { negated: sign === "~", predicate, args, key: `${predicate} ${predicate === "at" ? args[0] : args}` };
}

/**
 * Each belief gains `truth` if the truth differs: the fact that holds instead, or "" for none.
 * @param {Message[]} beliefs @returns {Promise<Message[]>}
 */
export async function compare(beliefs) {
  const checked = new Set(session.story.predicates
    .filter((/** @type {Message} */ each) => each.args.length && each.args[0] !== "number" && ["visible", "secret"].includes(each.visibility))
    .map((/** @type {Message} */ each) => each.name));
  const facts = beliefs.map((belief) => parseFact(belief.fact));
  const about = [...new Set(facts.filter((fact) => checked.has(fact.predicate)).map((fact) => fact.args[0]))].slice(0, SUBJECTS_MAX);
  const state = await ask({ type: "state", about });
  if (!state.ok) return beliefs;
  const truths = new Map(state.facts.map((/** @type {string} */ text) => [parseFact(text).key, text]));
  return beliefs.map((belief, index) => {
    const fact = facts[index];
    const truth = truths.get(fact.key) ?? "";
    const agrees = truth === belief.fact || (fact.negated && !truth);
    return checked.has(fact.predicate) && about.includes(fact.args[0]) && !agrees ? { ...belief, truth } : belief;
  });
}

/**
 * Where the character takes each thing to be, and how it takes each door to stand.
 * @param {string} character
 */
export async function outlookOf(character) {
  const beliefs = await compare((await ask({ type: "beliefs", character })).beliefs ?? []);
  /** @type {Map<string, { place: string, wrong: boolean }>} */ const places = new Map();
  /** @type {Map<string, boolean>} */ const doors = new Map();
  for (const belief of beliefs) {
    const { predicate, args, negated } = parseFact(belief.fact);
    if (predicate === "at" && !negated) places.set(args[0], { place: args[1], wrong: "truth" in belief });
    if (predicate === "open") doors.set(args[0], !negated);
  }
  return { beliefs, places, doors };
}

/** @typedef {Awaited<ReturnType<typeof outlookOf>>} Outlook */
