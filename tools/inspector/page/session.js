// What every view shares: the line to the story, the moment being looked at, and the chosen character.

/** @typedef {Record<string, any>} Message A request, reply or event, as the protocol defines it. */
/** @typedef {{ name: string, element: HTMLElement, refresh: () => Promise<void> }} View */

export const session = {
  /** @type {Message} */ status: {},
  /** @type {Message} */ story: {},
  /** The tick being looked at, or null to follow the run. @type {number | null} */ past: null,
  /** @type {string | null} */ chosen: null,
  /** Rises whenever what was gathered from events no longer holds. */ era: 0,
  /** Has the page refresh now. */ wake: () => {},
  /** @type {(text: string) => void} */ complain: () => {},
  /** @type {(name: string) => void} */ show: () => {},
};

const given = new URLSearchParams(location.hash.slice(1)).get("token");
if (given) {
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname);
}

/**
 * Throws if the story cannot be reached. A refusal is a reply like any other.
 * @param {Message} request @param {number | null} [tick]
 * @returns {Promise<Message>}
 */
export async function ask(request, tick = session.past) {
  const response = await fetch(tick === null ? "api" : `api?tick=${tick}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Lazzi-Token": sessionStorage.getItem("token") ?? "" },
    body: JSON.stringify(request),
  });
  const reply = await response.json();
  if (reply.error?.code === "unreachable") throw new Error(reply.error.message);
  return reply;
}

/** Sends a request that changes the run, and tells the user if it is refused. @param {Message} request */
export async function command(request) {
  const reply = await ask(request, null).catch((error) => ({ ok: false, error }));
  if (!reply.ok) session.complain(reply.error.message);
  session.wake();
  return reply;
}

/** @param {string | null} name */
export function choose(name) {
  session.chosen = name;
  session.wake();
}

export const now = () => session.past ?? session.status.tick ?? 0;

/** Whether the moment shown is one in which the story can be changed. */
export const isLive = () => session.past === null && !session.status.finished;

/** @param {number} tick */
export function clock(tick) {
  const tenths = Math.floor((tick * 10) / (session.status.rate || 10));
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** The characters that the story names. @returns {Message[]} */
export const cast = () => (session.story.objects ?? []).filter((/** @type {Message} */ each) => each.mind);

/** @param {string} kind @param {string} wanted */
export function isA(kind, wanted) {
  while (kind && kind !== wanted) kind = session.story.kinds[kind];
  return Boolean(kind);
}

/** @param {string | number} value */
export function spoken(value) {
  const words = String(value).replaceAll("_", " ");
  return cast().some((each) => each.name === value) ? words[0].toUpperCase() + words.slice(1) : words;
}

/** An act in the author's words, or else as a call. @param {Message} act */
export function tell(act) {
  const action = session.story.actions.find((/** @type {Message} */ each) => each.name === act.name);
  if (!action?.text) return `${act.name}(${act.args.join(", ")})`;
  return action.text.replace(/\{([^{}]+)\}/g, (/** @type {string} */ whole, /** @type {string} */ name) => {
    const position = action.parameters.indexOf(name);
    return position < 0 ? whole : spoken(act.args[position]);
  });
}

/** Gathers the latest events of some topics, asking only for those that are new. */
export class Gatherer {
  /** @type {Message[]} */ events = [];
  #seq = 0;
  #source = "";

  /** @param {string[]} topics @param {number} most */
  async gather(topics, most) {
    const source = JSON.stringify([topics, session.past, session.era]);
    const isFresh = source !== this.#source;
    let [events, seq] = isFresh ? [[], 0] : [this.events, this.#seq];
    for (let more = true; more;) {
      const reply = await ask({ type: "since", seq, topics });
      if (!reply.ok) break;
      events = events.concat(reply.events).slice(-most);
      ({ seq, more } = reply);
    }
    [this.events, this.#seq, this.#source] = [events, seq, source];
    return events;
  }
}
