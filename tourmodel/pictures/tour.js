"use strict";
// The tour that player.py wrote into the page. Lengths are in squares, and steps count from 0.

const WHOLE = 0, BROKEN = 1, BETWEEN_LAYERS = 2;

const element = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const written = (number) => number.toLocaleString("en");

function unpacked(text, Kind) {
  const marks = atob(text), bytes = new Uint8Array(marks.length);
  for (let at = 0; at < marks.length; at++) bytes[at] = marks.charCodeAt(at);
  return new Kind(bytes.buffer);
}

const wide = JSON.parse(element("tour").textContent), narrow = matchMedia("(max-width: 600px)");
const { palette, colours } = wide;
const cells = unpacked(wide.cells, Int32Array);

// What depends on where the squares are. A narrow screen has a layout of its own, and a phone may be turned.
let tour, width, height, centres, kinds, stubs;
function chooseLayout() {
  tour = narrow.matches ? { ...wide, ...wide.phone } : wide;
  [width, height] = tour.size;
  centres = unpacked(tour.centres, Float32Array);
  kinds = unpacked(tour.kinds, Uint8Array);
  stubs = unpacked(tour.stubs, Float32Array);
}
chooseLayout();

const last = cells.length - 1;
const isBox = tour.shape.length > 2;
const xOf = (step) => centres[2 * step], yOf = (step) => centres[2 * step + 1];
const shadeOf = (step) => Math.round((step * (colours.length - 1)) / Math.max(1, last));
const wordOf = (step) => (tour.words ? tour.words[step] : String(step + 1));
const longestWord = tour.words ? Math.max(...tour.words.map((word) => word.length)) : String(last + 1).length;

function nameOf(step) {
  if (tour.names) return tour.names[cells[step]];
  let rest = cells[step];
  const point = [];
  for (const side of [...tour.shape].reverse()) {
    point.unshift(rest % side);
    rest = Math.floor(rest / side);
  }
  if (!tour.chess) return `(${point})`;
  return (point[1] < 26 ? "" : "a") + String.fromCharCode(97 + (point[1] % 26)) + (tour.shape[0] - point[0]);
}

// The step nearest to a point, and how far away it is.
function nearest(x, y) {
  let best = 0, least = Infinity;
  for (let at = 0; at <= last; at++) {
    const distance = (xOf(at) - x) ** 2 + (yOf(at) - y) ** 2;
    if (distance < least) [best, least] = [at, distance];
  }
  return [best, Math.sqrt(least)];
}

