// Pause, step, speed, and the slider back through the recording.
import { byId } from "./dom.js";
import { clock, command, isLive, now, session } from "./session.js";

/** @param {number | null} tick */
function lookAt(tick) {
  session.past = tick === null || (tick >= session.status.tick && !session.status.finished) ? null : Math.min(tick, session.status.tick);
  showTransport();
  session.wake();
}

export function showTransport() {
  const { status } = session;
  byId("pause").textContent = status.paused ? "Play" : "Pause";
  byId("pause").disabled = byId("speed").disabled = !isLive();
  byId("live").hidden = Boolean(status.finished);
  byId("live").setAttribute("aria-pressed", String(session.past === null));
  byId("clock").textContent = `${clock(now())} · tick ${now()}`;
  if (document.activeElement !== byId("speed")) byId("speed").value = String(status.speed ?? 1);
  if (!byId("slider").matches(":active")) {
    byId("slider").max = status.tick;
    byId("slider").value = now();
  }
  byId("slider").disabled = !status.has_past;
  byId("slider").title = status.has_past ? "" : "Going back needs the run's recording on this machine";
}

export function startTransport() {
  byId("pause").addEventListener("click", () => command({ type: session.status.paused ? "resume" : "pause" }));
  byId("step").addEventListener("click", () => (isLive() ? command({ type: "pause", after: 1 }) : lookAt(now() + 1)));
  byId("speed").addEventListener("change", () => command({ type: "speed", times: Number(byId("speed").value) }));
  byId("slider").addEventListener("input", () => lookAt(Number(byId("slider").value)));
  byId("live").addEventListener("click", () => lookAt(null));
}
