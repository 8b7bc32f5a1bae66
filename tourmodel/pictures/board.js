// Draws the board and the marks of its rules. From afar a tour is a picture with a pixel for each square,
// in which only the squares that changed are painted.

const MOST_HEXAGONS = 30000; // in view, past which each is a few pixels and its corners do not show
const RISE = Math.sqrt(3) / 2, TIP = 1 / Math.sqrt(3); // between rows of hexagons, and from centre to corner
const UNIT = 100; // a square's side in a path, as in svg.py
const SMALLEST_LABEL = 10.5, LARGEST_LABEL = 15; // pixels

const canvas = element("view"), pen = canvas.getContext("2d", { alpha: false });
// The middle of the view, and the pixels to a square. Until the user moves it, its `mode` lays it out anew
// whenever the screen changes: "opening" as the page opens, or "fitted" around the whole board.
const view = { x: 0, y: 0, scale: 1, mode: "opening" };

function addLine(path, x, y, toX, toY) {
  path.moveTo(x, y);
  path.lineTo(toX, toY);
}

const isIn = (x, y, [left, top, right, bottom]) => x > left - 1 && x < right + 1 && y > top - 1 && y < bottom + 1;

function graphBoard(graph) {
  const ends = unpacked(graph.edges, Float32Array), nodes = unpacked(graph.nodes, Float32Array);
  const edges = new Path2D(), discs = new Path2D();
  for (let at = 0; at < ends.length; at += 4) addLine(edges, ...ends.subarray(at, at + 4));
  for (let at = 0; at < nodes.length; at += 2) discs.roundRect(nodes[at] - 0.2, nodes[at + 1] - 0.2, 0.4, 0.4, 0.2);
  return {
    draw() {
      pen.strokeStyle = pen.fillStyle = palette.edge;
      pen.lineWidth = 0.7 / view.scale;
      pen.stroke(edges);
      pen.fill(discs);
    },
    labels(radius) {
      if (view.scale * tour.spacing < 20) return [];
      const above = 1.3 * radius + 7 / view.scale;
      return tour.names.map((name, at) => [nodes[2 * at], nodes[2 * at + 1] - above, name, 0.32, palette.text, "middle"]);
    },
  };
}

function tiledBoard() {
  const [rows, columns] = tour.places;
  const sheet = () => Object.assign(document.createElement("canvas"), { width: columns, height: rows }).getContext("2d");
  const squares = sheet(), trail = sheet();
  const loaded = Object.assign(new Image(), { src: tour.board });
  loaded.onload = () => {
    squares.drawImage(loaded, 0, 0);
    redraw();
  };
  const image = trail.createImageData(columns, rows), pixels = new Uint32Array(image.data.buffer);
  const shades = unpacked(tour.shades, Uint32Array);
  const place = (at) => Math.floor(yOf(at) / (tour.hexagons ? RISE : 1)) * columns + Math.floor(xOf(at) - 0.25);
  let painted = 0;

  function show(picture, bounds) {
    pen.imageSmoothingEnabled = view.scale * devicePixelRatio < 2;
    if (tour.hexagons) drawHexagons(picture, bounds);
    else pen.drawImage(picture.canvas, 0, 0);
  }
  return {
    draw: (bounds) => show(squares, bounds),
    labels: () => tour.labels,
    drawTrail(step, bounds) {
      if (painted !== step + 1) {
        for (; painted <= step; painted++) pixels[place(painted)] = shades[shadeOf(painted)];
        while (painted > step + 1) pixels[place(--painted)] = 0;
        trail.putImageData(image, 0, 0);
      }
      show(trail, bounds);
    },
  };
}

// Each pixel of the picture that is in view, as a hexagon.
function drawHexagons(picture, [left, top, right, bottom]) {
  const [rows, columns] = tour.places;
  const first = clamp(Math.floor(left) - 1, 0, columns - 1), across = clamp(Math.ceil(right) - first, 1, columns - first);
  const upper = clamp(Math.floor(top / RISE) - 1, 0, rows - 1), down = clamp(Math.ceil(bottom / RISE) - upper, 1, rows - upper);
  if (across * down > MOST_HEXAGONS) return pen.drawImage(picture.canvas, 0.25, TIP / 4, columns, rows * RISE);
  const { data } = picture.getImageData(first, upper, across, down), paths = new Map();
  for (let at = 0; at < across * down; at++) {
    if (!data[4 * at + 3]) continue;
    const row = upper + Math.floor(at / across), colour = (data[4 * at] << 16) | (data[4 * at + 1] << 8) | data[4 * at + 2];
    const x = first + (at % across) + 0.5 + (row % 2) / 2, y = row * RISE + TIP;
    if (!paths.has(colour)) paths.set(colour, new Path2D());
    const path = paths.get(colour);
    path.moveTo(x, y - TIP);
    for (const [aside, below] of [[1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]]) path.lineTo(x + aside / 2, y + (below * TIP) / 2);
  }
  for (const [colour, path] of paths) {
    pen.fillStyle = `#${colour.toString(16).padStart(6, "0")}`;
    pen.fill(path);
  }
}

// A function that draws a layer of marks. Its words are left out while they are too small to read.
function markLayer({ paths, texts }) {
  const built = paths.map(([data, ...style]) => [new Path2D(data), ...style]);
  return (bounds) => {
    pen.save();
    pen.scale(1 / UNIT, 1 / UNIT);
    pen.lineCap = pen.lineJoin = "round";
    for (const [path, colour, lineWidth] of built) {
      Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth });
      if (lineWidth) pen.stroke(path);
      else pen.fill(path);
    }
    pen.restore();
    drawTexts(texts.filter(([x, y, , size]) => size * view.scale > 4 && isIn(x, y, bounds)));
  };
}

// Labels keep a size that can be read at any zoom, and one that would cover another is left out.
function drawLabels(labels, bounds) {
  const taken = new Set(), shown = [];
  for (const [x, y, text, size, colour, anchor] of labels) {
    if (!isIn(x, y, bounds)) continue;
    const pixels = clamp(size * view.scale, SMALLEST_LABEL, LARGEST_LABEL), length = 0.6 * pixels * text.length;
    const left = x * view.scale - length * { start: 0, middle: 0.5, end: 1 }[anchor], spots = [];
    for (let across = Math.floor(left / 4); across <= (left + length) / 4; across++) {
      for (const down of [-1, 0, 1]) spots.push(`${across},${Math.round((y * view.scale) / 4) + down}`);
    }
    if (spots.some((spot) => taken.has(spot))) continue;
    for (const spot of spots) taken.add(spot);
    shown.push([x, y, text, pixels / view.scale, colour, anchor]);
  }
  drawTexts(shown, true);
}

// Text is drawn in pixels, because browsers round tiny font sizes.
function drawTexts(texts, haloed = false) {
  const transform = pen.getTransform(), family = getComputedStyle(canvas).fontFamily;
  let font;
  pen.save();
  pen.resetTransform();
  Object.assign(pen, { strokeStyle: palette.paper, lineWidth: 3 * devicePixelRatio, lineJoin: "round" });
  for (const [x, y, text, size, colour, anchor] of texts) {
    if (font !== size) pen.font = `${(font = size) * transform.a}px ${family}`;
    pen.fillStyle = colour;
    pen.textAlign = anchor === "middle" ? "center" : anchor;
    const place = [x * transform.a + transform.e, (y + 0.365 * size) * transform.d + transform.f];
    if (haloed) pen.strokeText(text, ...place);
    pen.fillText(text, ...place);
  }
  pen.restore();
}

