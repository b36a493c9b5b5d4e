// The outline of what a sense reaches, for drawing. The engine's own line of sight is by tiles.

const RAYS = 240;
const STRIDE = 0.05;

/**
 * Corners in tiles, from the watcher round the edge of its view.
 * @param {import("./session.js").Message} sense @param {number} facing From 0 to 7.
 * @param {{ x: number, y: number }} from @param {(x: number, y: number) => boolean} isOpaque
 */
export function outline(sense, facing, from, isOpaque) {
  const corners = sense.cone < 360 ? [from] : [];
  const range = sense.range + 0.5;
  for (let ray = 0; ray <= RAYS; ray++) {
    const angle = (facing * Math.PI) / 4 + ((ray / RAYS - 0.5) * sense.cone * Math.PI) / 180;
    /** @param {number} far */
    const along = (far) => ({ x: from.x + Math.cos(angle) * far, y: from.y + Math.sin(angle) * far });
    let far = sense.through_walls ? range : 0;
    while (far < range && !isOpaque(Math.round(along(far).x), Math.round(along(far).y))) far += Math.max(STRIDE, range / 400);
    corners.push(along(Math.min(far, range)));
  }
  return corners;
}
