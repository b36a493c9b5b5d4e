// The frame around the views, and the loop that keeps the one on show up to date. The page only ever
// asks, one round at a time, so a tab that is hidden or frozen costs the story nothing.
import { clusterView } from "./cluster.js";
import { byId, html } from "./dom.js";
import { mindView } from "./mind.js";
import { plotView } from "./plot.js";
import { startSearch } from "./search.js";
import { ask, session } from "./session.js";
import { stageView } from "./stage.js";
import { timelineView } from "./timeline.js";
import { showTransport, startTransport } from "./transport.js";

const ROUND_MS = 200;
const NOTICE_MS = 6000;

const views = [stageView(), timelineView(), mindView(), plotView(), clusterView()];
let current = views[0];
let complaint = { text: "", until: 0 };

const tabs = views.map((view, index) => html("button", {
  role: "tab", id: `tab-${view.element.id}`, title: `Key ${index + 1}`, "aria-controls": view.element.id,
  onclick: () => session.show(view.name),
}, view.name));

session.show = (name) => {
  current = views.find((view) => view.name === name) ?? current;
  views.forEach((view, index) => {
    view.element.hidden = view !== current;
    tabs[index].setAttribute("aria-selected", String(view === current));
  });
  session.wake();
};

session.complain = (text) => { complaint = { text, until: Date.now() + NOTICE_MS }; };

/** @param {string} theme */
function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
}

async function refresh() {
  const status = await ask({ type: "status" }, null);
  const before = session.status;
  if (status.epoch !== before.epoch || status.tick < before.tick || !session.story.ok) {
    session.story = await ask({ type: "story" }, null);
    session.era++;
    byId("title").textContent = session.story.title || "Untitled story";
    document.title = `${byId("title").textContent} · Lazzi`;
  }
  session.status = status;
  if (status.finished) session.past ??= status.tick;
  showTransport();
  await current.refresh();
  document.body.dataset.tick = String(session.past ?? status.tick);
}

async function keepUp() {
  for (;;) {
    const woken = new Promise((resolve) => {
      session.wake = () => resolve(null);
      setTimeout(resolve, ROUND_MS);
    });
    let trouble = "";
    try {
      if (!document.hidden) await refresh();
    } catch (error) {
      console.warn(error);
      session.story.ok = false;
      trouble = "The story does not answer. Trying again…";
    }
    const notice = trouble || (Date.now() < complaint.until ? complaint.text : "");
    if (byId("notice").textContent !== notice) byId("notice").textContent = notice;
    byId("notice").hidden = !notice;
    await woken;
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog, select, input[type=search], input[type=text]")) return;
  const view = views[Number(event.key) - 1];
  if (view) session.show(view.name);
  else if (event.key === "/") byId("search").focus();
  else if (event.key === ".") byId("step").click();
  else if (event.key === " " && !target.closest("button, summary, input")) byId("pause").click();
  else return;
  event.preventDefault();
}

setTheme(localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
byId("theme").addEventListener("click", () => {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", theme);
  setTheme(theme);
});
for (const view of views) view.element.setAttribute("role", "tabpanel");
byId("tabs").append(...tabs);
byId("views").append(...views.map((view) => view.element));
addEventListener("keydown", onKey);
startSearch();
startTransport();
session.show(current.name);
keepUp();
