// Draws the tour up to the current step. The cost of a frame is bounded: close up, only the moves in view
// are drawn, and from afar the board draws the tour.

const MOST_LINES = 8000; // squares in view, up to which moves are lines
const MOST_THICK = 2000; // and up to which they are over a pixel wide, which is far slower to draw
const ROOMY = 24; // pixels between squares, from which they hold numbers
const LARGEST = 120; // pixels that a square can take
const numberedScale = () => Math.max(ROOMY, 9 * Math.min(longestWord, 10)) / tour.spacing; // from which they do

let step = last;
let board, drawBelow, drawAbove;
function buildLayers() {
  board = tour.graph ? graphBoard(tour.graph) : tiledBoard();
  drawBelow = markLayer(tour.below);
  drawAbove = markLayer(tour.above);
}
buildLayers();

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
  pen.lineWidth = fine ? 0.99 / pen.getTransform().a : Math.max(tour.numbered ? 0.065 : 0.13, 2 / view.scale);
  if (tour.lineWidth && !fine) pen.lineWidth = tour.lineWidth / view.scale;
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

// The radius of a step's disc.
function discRadius() {
  if (view.scale < numberedScale()) return Math.max(0.3, 5 / view.scale);
  return clamp((7 + 2.5 * longestWord) / view.scale, 0.2, 0.38 * tour.spacing);
}

function drawSteps(bounds) {
  const radius = discRadius(), numbers = [];
  const size = (1.66 * radius) / Math.max(1.5, 0.64 * longestWord);
  const hasNumbers = tour.numbered && view.scale >= numberedScale();
  for (let at = 0; hasNumbers && at <= step; at++) {
    if (!isIn(xOf(at), yOf(at), bounds)) continue;
    drawMark(at, radius, palette.paper, colours[shadeOf(at)]);
    const colour = at === 0 || (at === step && at < last) ? palette.paper : palette.text;
    numbers.push([xOf(at), yOf(at), wordOf(at), size, colour, "middle"]);
  }
  for (const [at, text] of hasNumbers ? tour.clues : []) {
    if (at <= step || !isIn(xOf(at), yOf(at), bounds)) continue;
    numbers.push([xOf(at), yOf(at), text, Math.min(0.45, 1.2 / text.length), palette.text, "middle"]);
  }
  if (step === last && last && !tour.loop) drawMark(last, 1.1 * radius, palette.end, palette.text, false);
  if (!tour.loop) drawMark(0, 1.2 * radius, palette.start, palette.paper);
  if (step < last) drawMark(step, 1.3 * radius, palette.text, palette.paper);
  drawTexts(numbers);
}

function draw() {
  const across = canvas.clientWidth / view.scale, down = canvas.clientHeight / view.scale;
  const left = view.x - across / 2, top = view.y - down / 2, bounds = [left, top, left + across, top + down];
  const scale = (view.scale * canvas.width) / canvas.clientWidth;
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  pen.fillStyle = palette.paper;
  pen.fillRect(left, top, across + 1, down + 1);
  board.draw(bounds);
  const inView = Math.min(last, Math.min(width, across) * Math.min(height, down));
  const crowded = inView > MOST_LINES || (view.scale < 3 && last > MOST_THICK) || (isBox && view.scale < ROOMY);
  if (crowded && board.drawTrail) {
    board.drawTrail(step, bounds);
  } else {
    drawBelow(bounds);
    drawMoves(inView > MOST_THICK, ...bounds);
    drawAbove(bounds);
  }
  drawLabels(board.labels(discRadius()), bounds);
  drawSteps(bounds);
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

