// The map on a canvas. It asks only for the window in view, and glides things between answers.
import { html } from "./dom.js";
import { Pen } from "./pen.js";
import { ask, cast, choose, session, spoken } from "./session.js";
import { outline } from "./sight.js";

/** @typedef {import("./session.js").Message} Message */

const WINDOW_MAX = 500;
const ZOOM_MAX = 72;
const GLIDE_MS = 260;

export class Board {
  canvas = html("canvas", { tabindex: 0, role: "application", "aria-label": "Map. Arrow keys move it; plus and minus zoom." });
  /** @type {import("./outlook.js").Outlook | null} */ outlook = null;
  /** @type {Message} */ view = { things: [], doors: [], places: [] };
  follows = true;
  #camera = { x: 0, y: 0, zoom: 0 };
  /** @type {{ x: number, y: number, width: number, height: number, rows: string[], era: number } | null} */
  #tiles = null;
  /** @type {Map<string, { x: number, y: number }>} */ #origins = new Map();
  #answered = 0;

  constructor() {
    this.#listen();
    const frame = () => {
      if (this.canvas.offsetParent && this.#tiles) this.#draw();
      requestAnimationFrame(frame);
    };
    frame();
  }

  /** Shows the whole map, or as much of a large one as can be read. */
  fit() {
    const { width, height } = session.story.map;
    const whole = Math.min(this.canvas.clientWidth / (width + 2), this.canvas.clientHeight / (height + 5), ZOOM_MAX);
    const zoom = Math.max(whole, 11);
    this.#camera = {
      x: Math.min(width, this.canvas.clientWidth / zoom - 2) / 2, y: Math.min(height, this.canvas.clientHeight / zoom - 2) / 2, zoom,
    };
  }

  /** @param {number} factor */
  zoom(factor) {
    const least = Math.max(this.canvas.clientWidth, this.canvas.clientHeight) / (WINDOW_MAX / 2);
    this.#camera.zoom = Math.min(ZOOM_MAX, Math.max(least, this.#camera.zoom * factor));
    session.wake();
  }

  /** @param {number} across @param {number} down In pixels. */
  #pan(across, down) {
    const camera = this.#camera;
    camera.x = Math.max(0, Math.min(session.story.map.width, camera.x + across / camera.zoom));
    camera.y = Math.max(0, Math.min(session.story.map.height, camera.y + down / camera.zoom));
    this.follows = false;
  }

  #listen() {
    let dragged = 0;
    this.canvas.onpointerdown = (event) => { dragged = 0; this.canvas.setPointerCapture(event.pointerId); };
    this.canvas.onpointermove = (event) => {
      if (!event.buttons) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      if (dragged > 4) this.#pan(-event.movementX, -event.movementY);
    };
    this.canvas.onclick = (event) => { if (dragged <= 4) this.#pick(event.offsetX, event.offsetY); };
    this.canvas.onwheel = (event) => { event.preventDefault(); this.zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15); };
    this.canvas.onkeydown = (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (way) this.#pan(way[0] * 80, way[1] * 80);
      if (["+", "=", "-"].includes(event.key)) this.zoom(event.key === "-" ? 0.8 : 1.25);
    };
  }

  /** @param {number} left @param {number} top */
  #pick(left, top) {
    /** @param {Message} thing */
    const distance = (thing) => {
      const [x, y] = this.#onScreen(this.#glided(thing));
      return Math.hypot(x - left, y - top);
    };
    const near = this.view.things.filter((/** @type {Message} */ thing) => "facing" in thing && distance(thing) < Math.max(12, this.#camera.zoom * 0.7));
    choose(near.sort((/** @type {Message} */ a, /** @type {Message} */ b) => distance(a) - distance(b))[0]?.name ?? null);
  }

  #window() {
    const { x, y, zoom } = this.#camera;
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.min(WINDOW_MAX, Math.ceil(side / zoom) + 8));
    return { x: Math.max(0, Math.floor(x - width / 2)), y: Math.max(0, Math.floor(y - height / 2)), width, height };
  }

  async refresh() {
    if (!this.#camera.zoom) this.fit();
    const frame = this.#window();
    const had = this.#tiles;
    const tiles = !had || had.era !== session.era || had.x !== frame.x || had.y !== frame.y || had.width !== frame.width || had.height !== frame.height;
    const view = await ask({ type: "view", ...frame, tiles, focus: session.chosen ?? "" });
    if (!view.ok) return;
    if (tiles) this.#tiles = { ...frame, rows: view.tiles, era: session.era };
    this.#origins = new Map(this.view.things.map((/** @type {Message} */ thing) => [thing.name, this.#glided(thing)]));
    this.#answered = performance.now();
    this.view = view;
    const [left, top] = view.focus ? this.#onScreen(view.focus) : [1, 1];
    if (this.follows && (left < 0 || top < 0 || left > this.canvas.clientWidth || top > this.canvas.clientHeight)) {
      Object.assign(this.#camera, { x: view.focus.x, y: view.focus.y });
      session.wake();
    }
  }

  /** @param {Message} thing */
  #glided(thing) {
    const origin = this.#origins.get(thing.name) ?? thing;
    const isJump = Math.hypot(origin.x - thing.x, origin.y - thing.y) > 8;
    const share = isJump ? 1 : Math.min(1, (performance.now() - this.#answered) / GLIDE_MS);
    return { x: origin.x + (thing.x - origin.x) * share, y: origin.y + (thing.y - origin.y) * share };
  }

  /** The middle of a tile, in pixels. @param {Message} spot */
  #onScreen(spot) {
    const { x, y, zoom } = this.#camera;
    return [(spot.x + 0.5 - x) * zoom + this.canvas.clientWidth / 2, (spot.y + 0.5 - y) * zoom + this.canvas.clientHeight / 2];
  }

  #draw() {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const style = getComputedStyle(canvas);
    const pen = new Pen(canvas, this.#camera.zoom, (name) => style.getPropertyValue(`--${name}`));
    if (!this.#tiles) return;
    pen.tiles(this.#tiles.rows, this.#onScreen(this.#tiles));
    this.#drawSenses(pen, this.#tiles);
    for (const place of this.view.places) pen.place(place.name, this.#onScreen(place));
    for (const door of this.view.doors) pen.door(door.open, this.outlook?.doors.get(door.name), this.#onScreen(door));
    this.#drawThings(pen);
  }

  /** @param {Pen} pen @param {{ x: number, y: number, rows: string[] }} tiles */
  #drawSenses(pen, tiles) {
    const { focus, doors } = this.view;
    const shut = new Set(doors.filter((/** @type {Message} */ door) => !door.open).map((/** @type {Message} */ door) => `${door.x} ${door.y}`));
    /** @param {number} x @param {number} y */
    const isOpaque = (x, y) => {
      const tile = tiles.rows[y - tiles.y]?.[x - tiles.x] ?? "#";
      return tile === "#" || (tile === "+" && shut.has(`${x} ${y}`));
    };
    for (const sense of focus?.senses ?? []) {
      pen.cone(sense, outline(sense, focus.facing, this.#glided(focus), isOpaque).map((corner) => this.#onScreen(corner)));
    }
  }

  /** @param {Pen} pen */
  #drawThings(pen) {
    const named = new Set(cast().map((each) => each.name));
    const spots = new Map([...this.view.things].map((thing) => [thing.name, this.#onScreen(this.#glided(thing))]));
    for (const thing of this.view.things) {
      const isChosen = thing.name === session.chosen;
      const isKnown = !this.outlook || isChosen || this.outlook.places.get(thing.name)?.wrong === false;
      pen.thing(thing, /** @type {number[]} */ (spots.get(thing.name)), isKnown, isChosen);
    }
    let ghosts = 0;
    for (const [name, { place, wrong }] of this.outlook?.places ?? []) {
      const room = wrong && this.view.places.find((/** @type {Message} */ each) => each.name === place);
      if (room) pen.ghost(named.has(name) ? spoken(name) : "", this.#onScreen({ x: room.x + (ghosts++ % 5) - 2, y: room.y + 1 }), spots.get(name));
    }
    /** Those who stand close together share a label. @type {{ names: string[], spot: number[] }[]} */
    const labels = [];
    for (const [name, spot] of spots) {
      if (!named.has(name) && name !== session.chosen) continue;
      const near = labels.find((each) => Math.abs(each.spot[0] - spot[0]) < 56 && Math.abs(each.spot[1] - spot[1]) < 12);
      if (near) near.names.push(spoken(name));
      else labels.push({ names: [spoken(name)], spot });
    }
    for (const { names, spot } of labels) pen.label(names.join(", "), spot, "ink");
  }
}
