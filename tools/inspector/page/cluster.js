// The Cluster view: the processes, their shards, and where a tick's time goes.
import { bar, card, chart, empty, figure, html, table, tag, update } from "./dom.js";
import { ask, clock, session } from "./session.js";

/** @typedef {import("./session.js").Message} Message */

const TICKS_CHARTED = 300;
const SAMPLES_AVERAGED = 15;

/** Writes 0, 1, 2, 5 as "0–2, 5". @param {number[]} numbers */
function ranges(numbers) {
  const starts = numbers.filter((each) => !numbers.includes(each - 1));
  const ends = numbers.filter((each) => !numbers.includes(each + 1));
  return starts.map((start, index) => (start === ends[index] ? `${start}` : `${start}–${ends[index]}`)).join(", ");
}

/** @param {Message} each */
const processRow = (each) => [
  each.service, each.host, each.pid, each.state && tag(each.state, each.state === "working" ? "good" : "warn"),
  ranges(each.shards ?? []), each.lag_ms === undefined ? "" : `${each.lag_ms} ms`];

/** With only one sample, it covers the whole run. @param {Message | null} first @param {Message} last */
function shares(first, last) {
  const ticks = last.ticks - (first?.ticks ?? 0);
  if (ticks <= 0) return empty("No tick has run yet.");
  const busy = last.busy_us - (first?.busy_us ?? 0);
  const parts = Object.keys(last.services).map((name) => [name, last.services[name].waited_us - (first?.services[name].waited_us ?? 0)]);
  parts.push(["stage", busy - parts.reduce((sum, [, time]) => sum + Number(time), 0)]);
  return parts.map(([name, time]) => bar(name, Number(time) / busy, `${(Number(time) / ticks / 1000).toFixed(2)} ms`));
}

/** @returns {import("./session.js").View} */
export function clusterView() {
  const [figures, processes, services, times] = [html("div", { class: "figures" }), html("div"), html("div"), html("div")];
  const whole = html("div", { class: "stack" }, figures,
    html("div", { class: "grid" }, card("Tick time by service", services), card("Tick time", times)), card("Processes", processes));
  const none = card("Cluster", empty("This is a recording, so no cluster is running."));
  /** @type {Message[]} */ let samples = [];
  /** @type {[number, number][]} */ let points = [];

  async function refresh() {
    const { status } = session;
    whole.hidden = Boolean(status.finished);
    none.hidden = !whole.hidden;
    const latest = whole.hidden ? {} : await ask({ type: "statistics", since: samples[samples.length - 1]?.ticks ?? 0 }, null);
    if (!latest.ok) return;
    if (latest.ticks < samples[0]?.ticks) [samples, points] = [[], []];
    if (latest.ticks !== samples[samples.length - 1]?.ticks) samples = [...samples, latest].slice(-SAMPLES_AVERAGED);
    const start = status.tick - latest.tick_us.length;
    points = [...points, ...latest.tick_us.map((/** @type {number} */ time, /** @type {number} */ index) => [start + index, time / 1000])].slice(-TICKS_CHARTED);
    const worst = Math.max(0.01, ...points.map(([, time]) => time));
    update(figures, [status.state, status.paused, status.recoveries, worst, latest.crowd], () => [
      figure("State", status.paused ? "paused" : status.state ?? "running"),
      figure("Characters", (latest.crowd + latest.named).toLocaleString()),
      figure("Slowest tick", `${worst.toFixed(1)} of ${(1000 / status.rate).toFixed(0)} ms`),
      figure("Recoveries", status.recoveries ?? 0),
      figure("Last recovery", status.recoveries ? `${status.last_recovery_ms} ms` : "none")]);
    update(services, latest.ticks, () => shares(samples.length > 1 ? samples[0] : null, latest));
    update(times, latest.ticks, () => (points.length ? chart(new Map([["milliseconds", points]]), 0, worst, clock) : empty("No tick has run yet.")));
    update(processes, status.processes, () => table(["Service", "Host", "Process", "State", "Shards", "Lag"], status.processes.map(processRow)));
  }

  return { name: "Cluster", refresh, element: html("section", { id: "cluster" }, whole, none) };
}
