"use strict";
// Draws the tour that page.py wrote into the page. Lengths are in squares, and steps count from 0.
// The cost of a frame is bounded: close up, only the moves in view are drawn, and from afar the tour is
// a picture with a pixel for each square, in which only the squares that changed are painted.

const WHOLE = 0, BROKEN = 1, BETWEEN_LAYERS = 2;
const MOST_LINES = 8000; // squares in view, up to which moves are lines
const MOST_THICK = 2000; // and up to which they are over a pixel wide, which is far slower to draw
const ROOMY = 24; // pixels, from which a square holds a number
const LARGEST = 120; // pixels that a square can take

const element = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const written = (number) => number.toLocaleString("en");

function unpacked(text, Kind) {
  const marks = atob(text), bytes = new Uint8Array(marks.length);
  for (let at = 0; at < marks.length; at++) bytes[at] = marks.charCodeAt(at);
  return new Kind(bytes.buffer);
}

// The tour

const tour = JSON.parse(element("tour").textContent);
const { ink, colours, size: [width, height] } = tour;
const cells = unpacked(tour.cells, Int32Array), centres = unpacked(tour.centres, Float32Array);
const kinds = unpacked(tour.kinds, Uint8Array), stubs = unpacked(tour.stubs, Float32Array);
const last = cells.length - 1;
const xOf = (step) => centres[2 * step], yOf = (step) => centres[2 * step + 1];
const shadeOf = (step) => Math.round((step * (colours.length - 1)) / Math.max(1, last));

function nameOf(step) {
  if (tour.names) return tour.names[step];
  let rest = cells[step];
  const point = [];
  for (const side of [...tour.shape].reverse()) {
    point.unshift(rest % side);
    rest = Math.floor(rest / side);
  }
  if (!tour.chess) return `(${point})`;
  return (point[1] < 26 ? "" : "a") + String.fromCharCode(97 + (point[1] % 26)) + (tour.shape[0] - point[0]);
}

// Drawing

const canvas = element("view"), pen = canvas.getContext("2d", { alpha: false });
const view = { x: 0, y: 0, scale: 1, fitted: true }; // the middle of the view, and the pixels to a square
const board = tour.graph ? graphBoard(tour.graph) : squareBoard();
let step = last;

function graphBoard(graph) {
  const ends = unpacked(graph.edges, Float32Array), nodes = unpacked(graph.nodes, Float32Array);
  const edges = new Path2D(), discs = new Path2D();
  for (let at = 0; at < ends.length; at += 4) addLine(edges, ...ends.subarray(at, at + 4));
  for (let at = 0; at < nodes.length; at += 2) discs.roundRect(nodes[at] - 0.2, nodes[at + 1] - 0.2, 0.4, 0.4, 0.2);
  return {
    draw() {
      pen.strokeStyle = pen.fillStyle = ink.edge;
      pen.lineWidth = 0.7 / view.scale;
      pen.stroke(edges);
      pen.fill(discs);
    },
  };
}

function squareBoard() {
  const squares = Object.assign(new Image(), { src: tour.board, onload: redraw });
  const trail = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  const image = trail.createImageData(width, height), pixels = new Uint32Array(image.data.buffer);
  const bytes = colours.flatMap((colour) => [1, 3, 5].map((at) => parseInt(colour.substr(at, 2), 16)).concat(255));
  const shades = new Uint32Array(Uint8Array.from(bytes).buffer);
  let painted = 0;
  const place = (at) => Math.floor(yOf(at)) * width + Math.floor(xOf(at));
  const show = (picture) => {
    pen.imageSmoothingEnabled = view.scale * devicePixelRatio < 2;
    pen.drawImage(picture, 0, 0);
  };
  return {
    draw: () => show(squares),
    drawTrail() {
      if (painted !== step + 1) {
        for (; painted <= step; painted++) pixels[place(painted)] = shades[shadeOf(painted)];
        while (painted > step + 1) pixels[place(--painted)] = 0;
        trail.putImageData(image, 0, 0);
      }
      show(trail.canvas);
    },
  };
}

function addLine(path, x, y, toX, toY) {
  path.moveTo(x, y);
  path.lineTo(toX, toY);
}

function drawMoves(fine, left, top, right, bottom) {
  const paths = new Map();
  const add = (shade, x, y, toX, toY) => {
    if (Math.max(x, toX) < left || Math.min(x, toX) > right) return;
    if (Math.max(y, toY) < top || Math.min(y, toY) > bottom) return;
    if (!paths.has(shade)) paths.set(shade, new Path2D());
    addLine(paths.get(shade), x, y, toX, toY);
  };
  const made = step === last ? kinds.length : step; // a closed tour returns once its last square is reached
  for (let move = 0, stub = 0; move < made; move++) {
    const next = move === last ? 0 : move + 1;
    if (kinds[move] === WHOLE) add(shadeOf(move), xOf(move), yOf(move), xOf(next), yOf(next));
    if (kinds[move] !== BROKEN) continue;
    for (const end = stub + 8; stub < end; stub += 4) add(shadeOf(move), ...stubs.subarray(stub, stub + 4));
  }
  pen.lineWidth = fine ? 0.99 / pen.getTransform().a : Math.max(0.065, 2 / view.scale);
  pen.lineCap = view.scale < ROOMY ? "butt" : "round";
  for (const [shade, path] of paths) {
    pen.strokeStyle = colours[shade];
    pen.stroke(path);
  }
  if (kinds[step - 1] === BETWEEN_LAYERS) {
    const hop = new Path2D();
    addLine(hop, xOf(step - 1), yOf(step - 1), xOf(step), yOf(step));
    pen.lineWidth /= 2;
    pen.strokeStyle = colours[shadeOf(step - 1)];
    pen.stroke(hop);
  }
}

function drawMark(at, radius, fill, border, round = true) {
  pen.beginPath();
  pen.roundRect(xOf(at) - radius, yOf(at) - radius, 2 * radius, 2 * radius, round ? radius : 0);
  pen.lineWidth = Math.max(0.03, 1.5 / view.scale);
  pen.fillStyle = fill;
  pen.strokeStyle = border;
  pen.fill();
  pen.stroke();
}

// Text is drawn in pixels, because browsers round tiny font sizes.
function drawTexts(texts) {
  const transform = pen.getTransform(), family = getComputedStyle(canvas).fontFamily;
  let font;
  pen.resetTransform();
  for (const [x, y, text, size, colour, anchor] of texts) {
    if (font !== size) pen.font = `${(font = size) * transform.a}px ${family}`;
    pen.fillStyle = colour;
    pen.textAlign = anchor === "middle" ? "center" : anchor;
    pen.fillText(text, x * transform.a + transform.e, (y + 0.365 * size) * transform.d + transform.f);
  }
  pen.setTransform(transform);
}

function drawSteps(left, top, right, bottom) {
  const digits = String(last + 1).length, numbers = [];
  const numbered = view.scale >= Math.max(ROOMY, 9 * digits);
  const radius = numbered ? clamp((7 + 2.5 * digits) / view.scale, 0.2, 0.38) : Math.max(0.3, 5 / view.scale);
  const size = (1.66 * radius) / Math.max(1.5, 0.64 * digits);
  for (let at = 0; numbered && at <= step; at++) {
    const x = xOf(at), y = yOf(at);
    if (x < left - 1 || x > right + 1 || y < top - 1 || y > bottom + 1) continue;
    drawMark(at, radius, ink.paper, colours[shadeOf(at)]);
    numbers.push([x, y, at + 1, size, at === 0 || (at === step && at < last) ? ink.paper : ink.text, "middle"]);
  }
  if (step === last && last) drawMark(last, 1.1 * radius, colours.at(-1), ink.text, false);
  drawMark(0, 1.2 * radius, colours[0], ink.paper);
  if (step < last) drawMark(step, 1.3 * radius, ink.text, ink.paper);
  drawTexts(numbers);
}

function draw() {
  const across = canvas.clientWidth / view.scale, down = canvas.clientHeight / view.scale;
  const left = view.x - across / 2, top = view.y - down / 2, bounds = [left, top, left + across, top + down];
  const scale = (view.scale * canvas.width) / canvas.clientWidth;
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  pen.fillStyle = ink.paper;
  pen.fillRect(left, top, across + 1, down + 1);
  board.draw();
  drawTexts(tour.labels);
  const inView = Math.min(last, Math.min(width, across) * Math.min(height, down));
  const crowded = inView > MOST_LINES || view.scale < 3 || (tour.shape?.length > 2 && view.scale < ROOMY);
  if (crowded && board.drawTrail) board.drawTrail();
  else drawMoves(inView > MOST_THICK, ...bounds);
  drawSteps(...bounds);
}

let pending = false;
function redraw() {
  if (pending) return;
  pending = true;
  requestAnimationFrame(() => {
    pending = false;
    draw();
  });
}

