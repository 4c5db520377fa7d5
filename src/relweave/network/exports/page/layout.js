// A force layout that fills the window and leaves room for every label. It is deterministic.
"use strict";

const AREA_PER_NODE = 10500;
const LONGEST_TIE = 190;

/**
 * Sets `x` and `y` of each box, which has a `width`, a `height` and a radius, `size`;
 * `links` are pairs of boxes.
 * A box that has `unit` coordinates from an earlier layout starts there, so the picture stays put.
 */
function layOut(boxes, links, width, height) {
  const isWarm = boxes.filter((box) => box.unit).length > 0.6 * boxes.length;
  boxes.forEach((box, rank) => {
    const radius = 12 * Math.sqrt(rank + 0.5);
    [box.x, box.y] = (isWarm && box.unit) || [radius * Math.cos(2.4 * rank), radius * Math.sin(2.4 * rank)];
    box.vx = box.vy = box.links = 0;
  });
  for (const box of links.flat()) box.links++;
  for (let heat = isWarm ? 0.3 : 1; heat > 0.004; heat *= 0.985) step(boxes, links, heat, width / height);
  for (const box of boxes) box.unit = [box.x, box.y];
  const room = Math.max(1, Math.sqrt((boxes.length * AREA_PER_NODE) / (width * height)));
  stretch(boxes, "x", room * width - 130);
  stretch(boxes, "y", room * height - 80);
  for (let round = 0; round < 25; round++) {
    clearOfLinks(boxes, links);
    separate(boxes);
  }
  for (let round = 0; round < 80 && separate(boxes); round++);
}

function step(boxes, links, heat, aspect) {
  for (let i = 0; i < boxes.length; i++) {
    const one = boxes[i];
    for (let j = 0; j < i; j++) {
      const other = boxes[j];
      const dx = one.x - other.x || 0.1, dy = one.y - other.y || 0.1;
      const push = (heat * 90) / Math.max(25, dx * dx + dy * dy);
      one.vx += dx * push; one.vy += dy * push;
      other.vx -= dx * push; other.vy -= dy * push;
    }
  }
  for (const [one, other] of links) {
    const dx = other.x - one.x, dy = other.y - one.y, length = Math.hypot(dx, dy) || 1;
    const pull = (heat * (length - 36)) / length / Math.min(one.links, other.links);
    const share = other.links / (one.links + other.links);
    one.vx += dx * pull * share; one.vy += dy * pull * share;
    other.vx -= dx * pull * (1 - share); other.vy -= dy * pull * (1 - share);
  }
  for (const box of boxes) {
    box.x += box.vx = 0.6 * (box.vx - (box.x * heat * 0.13) / Math.sqrt(aspect));
    box.y += box.vy = 0.6 * (box.vy - box.y * heat * 0.13 * Math.sqrt(aspect));
  }
}

function stretch(boxes, axis, size) {
  const values = boxes.map((box) => box[axis]);
  const factor = Math.min(LONGEST_TIE / 36, size / (Math.max(...values) - Math.min(...values)));
  for (const box of boxes) box[axis] *= factor;
}

/** A node that lies on another pair's tie would seem to be part of it. */
function clearOfLinks(boxes, links) {
  for (const [one, other] of links) {
    const length = Math.hypot(other.x - one.x, other.y - one.y) || 1;
    const dx = (other.x - one.x) / length, dy = (other.y - one.y) / length;
    for (const box of boxes) {
      const along = (box.x - one.x) * dx + (box.y - one.y) * dy;
      const aside = (box.y - one.y) * dx - (box.x - one.x) * dy;
      const lacking = box.size + 12 - Math.abs(aside);
      if (box === one || box === other || along < 0 || along > length || lacking <= 0) continue;
      const shift = 0.5 * lacking * (aside < 0 ? -1 : 1);
      box.x -= dy * shift; box.y += dx * shift;
    }
  }
}

/** Moves overlapping boxes apart the shorter way, and says whether there were any. */
function separate(boxes) {
  let moved = false;
  for (let i = 0; i < boxes.length; i++) {
    for (let j = 0; j < i; j++) {
      const one = boxes[i], other = boxes[j];
      const across = (one.width + other.width) / 2 - Math.abs(one.x - other.x);
      const down = (one.height + other.height) / 2 - Math.abs(one.y - other.y);
      if (across <= 0 || down <= 0) continue;
      const axis = across < down ? "x" : "y";
      const shift = (Math.min(across, down) / 2 + 0.5) * (one[axis] < other[axis] ? -1 : 1);
      one[axis] += shift; other[axis] -= shift;
      moved = true;
    }
  }
  return moved;
}
