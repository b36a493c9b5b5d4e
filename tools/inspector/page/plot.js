// The Plot view: the causal plan now playing, its threats so far, and the tree of contingencies.
import { card, code, empty, figure, html, items, soft, svg, tag, update } from "./dom.js";
import { ask, clock, Gatherer, session } from "./session.js";

/** @typedef {import("./session.js").Message} Message */

const BOX = { width: 200, height: 46, across: 46, down: 16 };
const STATUS = { ordered: "under way", awaits_cue: "waits for its cue", later: "later" };

/** Steps stand in columns, each after all that it waits for. @param {Message} plan */
function drawPlan(plan) {
  /** @type {number[]} */ const columns = [];
  for (const step of plan.steps) columns.push(Math.max(-1, ...step.after.map((/** @type {number} */ early) => columns[early])) + 1);
  columns.push(Math.max(-1, ...columns) + 1);
  const rows = columns.map((column, index) => columns.slice(0, index).filter((other) => other === column).length);
  const spots = columns.map((column, index) => [2 + column * (BOX.width + BOX.across), 26 + rows[index] * (BOX.height + BOX.down)]);
  const boxes = [
    ...plan.steps.map((/** @type {Message} */ step) => [step.action, STATUS[/** @type {keyof STATUS} */ (step.status)], step.status]),
    [plan.outcome, "outcome", "outcome"]];
  /** @param {Message} link */
  const arrow = (link) => {
    const [[x1, y1], [x2, y2]] = [spots[link.from], spots[link.to ?? plan.steps.length]];
    const [start, middle] = [x1 + BOX.width, BOX.height / 2];
    const rise = x2 - start > BOX.across ? BOX.height + 14 : 0;
    return svg("path", { d: `M${start},${y1 + middle} C${start + 24},${y1 + middle - rise} ${x2 - 24},${y2 + middle - rise} ${x2},${y2 + middle} m-6,-4 l6,4 l-6,4` },
      svg("title", {}, link.condition));
  };
  const linked = plan.links.filter((/** @type {Message} */ link) => link.from !== null);
  const protectedNow = [...new Set(plan.links.filter((/** @type {Message} */ link) => link.from === null).map((/** @type {Message} */ link) => link.condition))];
  return [
    html("div", { class: "plan" }, svg("svg", {
      width: Math.max(...spots.map(([x]) => x)) + BOX.width + 2, height: Math.max(...spots.map(([, y]) => y)) + BOX.height + 8,
      role: "img", "aria-label": `Plan: ${boxes.map(([text]) => text).join(", then ")}`,
    }, linked.map(arrow), boxes.map(([text, note, kind], index) =>
      svg("g", { class: kind, transform: `translate(${spots[index]})` },
        svg("title", {}, text), svg("rect", { width: BOX.width, height: BOX.height, rx: 8 }),
        svg("text", { x: 10, y: 19 }, text.length > 30 ? `${text.slice(0, 29)}…` : text),
        svg("text", { x: 10, y: 36, class: "soft" }, note))))),
    protectedNow.length > 0 && html("p", {}, soft("It relies on: "), code(protectedNow.join(", "))),
  ];
}

/** @param {Message} event */
function milestone(event) {
  const when = [soft(clock(event.tick)), " "];
  if (event.kind === "threat") return [when, tag("threat", "bad"), " ", event.cause && [code(event.cause), " breaks: "], code(event.link)];
  if (event.kind === "repair") return [when, tag(`tier ${event.tier} repair, ${event.source === "live" ? "planned live" : "from the tree"}`, "warn"), " ", code(event.steps.join(", "))];
  return [when, tag(event.status === "failed" ? "dead end" : event.status, event.status === "failed" ? "bad" : "good"), " ", event.reason ?? code(event.outcome)];
}

/** @param {Message} node */
const stepsOf = (node) => node.steps.map((/** @type {Message} */ step) => step.action ?? step).join(", ");

/**
 * A plan and the threats to it. Each branch is drawn only once it is opened, as the tree is large.
 * @param {Message} tree @param {number} id @param {number[]} route The nodes played so far, from this one on.
 * @returns {import("./dom.js").Child}
 */
function drawNode(tree, id, route) {
  const node = tree.tree[id];
  /** @param {Message} branch */
  const drawBranch = (branch) => {
    const label = code(branch.action);
    const link = html("div", {}, soft(`as ${branch.link}`));
    if (branch.node === undefined) {
      return [label, " ", "dead_end" in branch ? tag("dead end", "bad") : tag(branch.fails ? "made to fail" : "planned live"), link];
    }
    const isTaken = route[1] === branch.node;
    const details = html("details", { open: isTaken }, html("summary", {}, label, " ", tag(`tier ${branch.tier}`, "warn"), link));
    const fill = () => details.childElementCount === 1 && details.append(html("div", {}, drawNode(tree, branch.node, isTaken ? route.slice(1) : [])));
    details.addEventListener("toggle", fill);
    return details;
  };
  return [
    html("p", {}, route.length === 1 && [tag("now playing", "good"), " "], soft(`Plan ${id}: ${stepsOf(node)}, for ${node.outcome}`)),
    html("ul", {}, node.branches.map((/** @type {Message} */ branch) => html("li", {}, drawBranch(branch)))),
  ];
}

/** The nodes that the repairs so far have led through. It ends in -1 once it has left the tree. @param {Message} tree @param {Message[]} events */
function routeOf(tree, events) {
  const route = [0];
  for (const repair of events.filter((event) => event.kind === "repair")) {
    const branches = tree.tree[route[route.length - 1]]?.branches ?? [];
    route.push(branches.find((/** @type {Message} */ branch) => "node" in branch && stepsOf(tree.tree[branch.node]) === stepsOf(repair))?.node ?? -1);
  }
  return route;
}

/** @param {Message} end */
const deadEnd = (end) => html("details", {},
  html("summary", {}, code(end.player_actions.join(", ") || "no action of the player's")),
  html("p", {}, soft("Breaks: "), code(end.link)), html("p", {}, soft("Then: "), end.reason), html("p", {}, soft("Route: "), code(end.route.join(", "))));

/** @returns {import("./session.js").View} */
export function plotView() {
  const [plan, history, branches, ends] = [html("div"), html("div", { class: "scroll" }), html("div", { class: "tree scroll" }), html("div", { class: "scroll" })];
  const figures = html("div", { class: "figures" });
  const whole = html("div", { class: "stack" }, figures, card("Causal plan", plan),
    html("div", { class: "grid" }, card("Threats and repairs", history), card("Contingency tree", branches), card("Dead ends", ends)));
  const none = card("Plot", empty("This story has no plot, so the director has nothing to do."));
  const gatherer = new Gatherer();
  /** @type {Message | null} */ let tree = null;
  let era = -1;

  async function refresh() {
    whole.hidden = !session.story.plot;
    none.hidden = !whole.hidden;
    if (whole.hidden) return;
    if (era !== session.era) {
      [era, tree] = [session.era, null];
      ask({ type: "contingencies" }, null).then((reply) => { tree = reply; }, () => { era = -1; });
    }
    const current = await ask({ type: "plot" });
    const events = await gatherer.gather(["plot/", "threat/", "repair/"], 200);
    const known = tree?.ok ? tree : null;
    const waiting = () => empty(tree?.error?.message ?? "Working out the tree…");
    update(plan, { ...current, tick: 0 }, () => (current.ok ? drawPlan(current) : empty(current.error.message)));
    update(figures, [current.status, known?.nodes], () => [
      figure("Plot", session.story.plot), figure("Status", current.status?.replace("_", " ")),
      figure("Plans", known?.nodes.toLocaleString() ?? "…"), figure("Paths", known?.paths.toLocaleString() ?? "…"),
      figure("Dead ends", known?.dead_ends ?? "…")]);
    update(history, events, () => items(events.map(milestone).reverse(), "None among the latest events."));
    const route = known ? routeOf(known, events) : [];
    update(branches, [route, tree?.ok], () => (known ? drawNode(known, 0, route) : waiting()));
    update(ends, [era, tree?.ok], () => (known ? items(known.dead_end_routes.map(deadEnd), "None: the plot survives whatever the player does.") : waiting()));
  }

  return { name: "Plot", refresh, element: html("section", { id: "plot" }, whole, none) };
}
