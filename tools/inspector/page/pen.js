// The marks that make up the map.
import { colorOf } from "./dom.js";

/** @typedef {import("./session.js").Message} Message */

/** Draws one frame. Positions are in pixels. */
export class Pen {
  /** @param {HTMLCanvasElement} canvas @param {number} size Of a tile. @param {(name: string) => string} color */
  constructor(canvas, size, color) {
    this.ink = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.size = size;
    /** @type {Record<string, string>} */
    this.colors = Object.fromEntries(["floor", "wall", "gap", "ink", "soft", "accent", "good", "bad", "card"].map((name) => [name, color(name)]));
    this.ink.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.ink.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    this.ink.textAlign = "center";
    this.ink.lineJoin = "round";
  }

  /** @param {string[]} rows @param {number[]} first */
  tiles(rows, [left, top]) {
    const { ink, size } = this;
    /** @param {number} from @param {number} count */
    const edge = (from, count) => Math.round(from + (count - 0.5) * size);
    rows.forEach((row, y) => {
      for (const run of row.matchAll(/#+|~+|[.+]+/g)) {
        const x = run.index ?? 0;
        ink.fillStyle = this.colors[run[0][0] === "#" ? "wall" : run[0][0] === "~" ? "gap" : "floor"];
        ink.fillRect(edge(left, x), edge(top, y), edge(left, x + run[0].length) - edge(left, x), edge(top, y + 1) - edge(top, y));
      }
    });
  }

  /** @param {string} name @param {number[]} spot */
  place(name, [x, y]) {
    if (this.size < 10) return;
    this.ink.font = `${Math.min(13, this.size * 0.8)}px Inter, system-ui, sans-serif`;
    this.ink.fillStyle = this.colors.soft;
    this.ink.fillText(name.replaceAll("_", " "), x, y - this.size * 0.6);
  }

  /** @param {Message} sense @param {number[][]} corners */
  cone(sense, corners) {
    const { ink } = this;
    ink.beginPath();
    for (const [x, y] of corners) ink.lineTo(x, y);
    ink.closePath();
    ink.fillStyle = ink.strokeStyle = this.colors.accent;
    ink.lineWidth = 1;
    ink.globalAlpha = sense.through_walls ? 0.04 : 0.13;
    ink.fill();
    ink.globalAlpha = 0.4;
    ink.stroke();
    ink.globalAlpha = 1;
  }

  /** @param {boolean} open @param {boolean | undefined} believed @param {number[]} spot */
  door(open, believed, [x, y]) {
    const { ink } = this;
    const half = this.size * 0.38;
    ink.lineWidth = 2;
    ink.strokeStyle = ink.fillStyle = believed ?? open ? this.colors.good : this.colors.ink;
    ink[believed ?? open ? "strokeRect" : "fillRect"](x - half, y - half, 2 * half, 2 * half);
    if (believed !== undefined && believed !== open) this.#ring([x, y], this.size * 0.85, "bad", true);
  }

  /** @param {Message} thing @param {number[]} spot @param {boolean} isKnown @param {boolean} isChosen */
  thing(thing, [x, y], isKnown, isChosen) {
    const { ink } = this;
    const radius = Math.max(2, this.size * 0.36);
    ink.globalAlpha = isKnown ? 1 : 0.28;
    ink.fillStyle = "facing" in thing ? colorOf(thing.kind) : this.colors.soft;
    ink.beginPath();
    if ("facing" in thing) {
      const angle = (thing.facing * Math.PI) / 4;
      ink.arc(x, y, radius, angle + 0.7, angle - 0.7);
      ink.lineTo(x + Math.cos(angle) * radius * 1.4, y + Math.sin(angle) * radius * 1.4);
    } else {
      ink.rect(x - radius / 2, y - radius / 2, radius, radius);
    }
    ink.fill();
    ink.globalAlpha = 1;
    if (isChosen) this.#ring([x, y], radius + 5, "accent", false);
  }

  /** Where a thing is wrongly believed to be. @param {string} name @param {number[]} spot @param {number[] | undefined} truly */
  ghost(name, spot, truly) {
    this.#ring(spot, this.size * 0.36, "bad", true);
    if (!name) return;
    this.label(`${name}?`, spot, "bad");
    if (!truly) return;
    const { ink } = this;
    ink.strokeStyle = this.colors.bad;
    ink.lineWidth = 1;
    ink.setLineDash([2, 4]);
    ink.beginPath();
    ink.moveTo(spot[0], spot[1]);
    ink.lineTo(truly[0], truly[1]);
    ink.stroke();
    ink.setLineDash([]);
  }

  /** @param {string} text @param {number[]} spot @param {string} color */
  label(text, [x, y], color) {
    const { ink } = this;
    ink.font = "600 11px Inter, system-ui, sans-serif";
    ink.lineWidth = 3;
    ink.strokeStyle = this.colors.floor;
    ink.fillStyle = this.colors[color];
    ink.strokeText(text, x, y + this.size * 0.4 + 13);
    ink.fillText(text, x, y + this.size * 0.4 + 13);
  }

  /** @param {number[]} spot @param {number} radius @param {string} color @param {boolean} dashed */
  #ring([x, y], radius, color, dashed) {
    const { ink } = this;
    ink.strokeStyle = this.colors[color];
    ink.lineWidth = 2;
    ink.setLineDash(dashed ? [3, 3] : []);
    ink.beginPath();
    ink.arc(x, y, radius, 0, 2 * Math.PI);
    ink.stroke();
    ink.setLineDash([]);
  }
}
