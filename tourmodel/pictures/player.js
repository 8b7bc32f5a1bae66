// Plays the tour that view.js draws: the view, the clock and the controls.

// The view

const MOST_OPENED_CLOSE = 2000; // steps
const small = matchMedia("(max-width: 600px), (max-height: 500px)");

function fittingScale() {
  const margin = small.matches && width < 30 ? 40 : 70; // pixels, for labels
  const filling = Math.min((canvas.clientWidth - margin) / (width + 0.4), (canvas.clientHeight - margin) / (height + 0.4));
  return clamp(filling, 1 / Math.max(width, height), LARGEST);
}

function look(x, y, scale = view.scale, mode = "moved") {
  Object.assign(view, { x: clamp(x, 0, width), y: clamp(y, 0, height), scale, mode });
  matchSpeed();
  redraw();
}

const fit = (mode = "fitted") => look(width / 2, height / 2, fittingScale(), mode);
const pan = (right, down) => look(view.x + right / view.scale, view.y + down / view.scale);
const isFollowing = () => element("follow").checked && view.scale > fittingScale();

function isPieceInView() {
  const reach = (pixels) => pixels / 2 / view.scale - 0.5;
  return Math.abs(xOf(step) - view.x) <= reach(canvas.clientWidth) && Math.abs(yOf(step) - view.y) <= reach(canvas.clientHeight);
}

// A box without its numbers, or a graph without its labels, shows little. So a phone opens them close up,
// at the piece.
function openView() {
  const legible = (tour.graph ? 1.5 : 1.15) * numberedScale();
  const isClose = small.matches && (isBox || tour.graph) && last < MOST_OPENED_CLOSE && fittingScale() < legible;
  if (!isClose) return fit("opening");
  const within = (at, side, pixels) => {
    const reach = Math.min(side / 2, (pixels / 2 - 20) / legible);
    return clamp(at, reach, side - reach);
  };
  look(within(xOf(step), width, canvas.clientWidth), within(yOf(step), height, canvas.clientHeight), legible, "opening");
}

function adaptView() {
  if (view.mode === "opening") openView();
  else if (view.mode === "fitted") fit();
}

// Zoom about a point, or about the piece or the middle of the view. Zooming in never ends in a hole.
function zoom(factor, point) {
  const scale = clamp(view.scale * factor, fittingScale() / 2, LARGEST), shrink = view.scale / scale;
  if (!point && element("follow").checked) return look(xOf(step), yOf(step), scale);
  let [x, y] = point ?? [view.x, view.y];
  const [near, distance] = factor > 1 ? nearest(x, y) : [0, 0];
  if (distance > 0.75) [x, y] = [xOf(near), yOf(near)];
  const isLost = Math.abs(x - view.x) * view.scale > canvas.clientWidth / 2 || Math.abs(y - view.y) * view.scale > canvas.clientHeight / 2;
  if (isLost || !point) look(x, y, scale);
  else look(x + (view.x - x) * shrink, y + (view.y - y) * shrink, scale);
}

function pointed(event) {
  return [
    view.x + (event.offsetX - canvas.clientWidth / 2) / view.scale,
    view.y + (event.offsetY - canvas.clientHeight / 2) / view.scale,
  ];
}

// Playing

const FOLLOWING_SPEED = 10; // steps a second, which the eye can keep up with

let playing = null; // while playing: the request for the next frame
let speedFromAfar = null; // while following: the speed to return to

// The speed that plays a large tour in half a minute is a blur close up. The menu still offers it.
function matchSpeed() {
  const menu = element("speed");
  if (isFollowing() && speedFromAfar === null) {
    speedFromAfar = menu.value;
    menu.value = Math.min(speedFromAfar, FOLLOWING_SPEED);
  } else if (!isFollowing() && speedFromAfar !== null) {
    if (Number(menu.value) === FOLLOWING_SPEED) menu.value = speedFromAfar;
    speedFromAfar = null;
  }
}

function goTo(wanted) {
  step = clamp(wanted, 0, last);
  element("scrub").value = step + 1;
  element("status").value = `Step ${written(step + 1)} of ${written(last + 1)}: ${nameOf(step)}`;
  if (isFollowing()) look(xOf(step), yOf(step));
  else if (view.mode === "opening" && !isPieceInView()) openView();
  matchSpeed();
  redraw();
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  element("play").textContent = "Play";
  element("status").ariaLive = "polite";
}

function play() {
  if (step === last) goTo(0);
  element("play").textContent = "Pause";
  element("status").ariaLive = "off";
  let before = performance.now(), owed = 0;
  playing = requestAnimationFrame(function advance(now) {
    owed += clamp((now - before) / 1000, 0, 0.25) * element("speed").value;
    before = now;
    if (owed >= 1) goTo(step + Math.floor(owed));
    owed %= 1;
    if (step === last) pause();
    else playing = requestAnimationFrame(advance);
  });
}

const toggle = () => (playing === null ? play() : pause());

function seek(wanted) {
  pause();
  goTo(wanted);
}

function changeSpeed(by) {
  const speed = element("speed");
  speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
}

// Controls

const PAGE = Math.max(10, Math.round(last / 20));
const KEYS = {
  " ": toggle,
  arrowleft: () => seek(step - 1),
  arrowright: () => seek(step + 1),
  pageup: () => seek(step - PAGE),
  pagedown: () => seek(step + PAGE),
  home: () => seek(0),
  end: () => seek(last),
  "+": () => zoom(1.5),
  "=": () => zoom(1.5),
  "-": () => zoom(1 / 1.5),
  0: fit,
  w: () => pan(0, -80),
  a: () => pan(-80, 0),
  s: () => pan(0, 80),
  d: () => pan(80, 0),
  f: () => element("follow").click(),
  "[": () => changeSpeed(-1),
  "]": () => changeSpeed(1),
};
const BUTTONS = { play: " ", back: "arrowleft", forward: "arrowright", in: "+", out: "-", fit: "0" };

for (const [id, key] of Object.entries(BUTTONS)) element(id).onclick = () => KEYS[key]();
element("scrub").max = last + 1;
element("scrub").oninput = (event) => seek(event.target.value - 1);
element("follow").onchange = () => goTo(step);

// Space presses a control that was reached by Tab, but not one that was merely clicked last.
let tabbed = false;
addEventListener("pointerdown", () => (tabbed = false), true);
onkeydown = onkeyup = (event) => {
  const key = event.key.toLowerCase();
  tabbed ||= key === "tab";
  const pressesControl = key === " " && tabbed && event.target.matches("button, select, #follow");
  if (!Object.hasOwn(KEYS, key) || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.type === "keydown") KEYS[key]();
};

canvas.onwheel = (event) => {
  event.preventDefault();
  zoom(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -150, 150) / 400), pointed(event));
};

const fingers = new Map();
let dragged = 0;
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  fingers.set(event.pointerId, event);
  dragged = 0;
};
canvas.onpointerup = canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
canvas.onpointermove = (event) => {
  const before = fingers.get(event.pointerId);
  if (!before) return;
  const other = [...fingers.values()].find((finger) => finger !== before);
  const apart = (one, two) => Math.max(1, Math.hypot(one.x - two.x, one.y - two.y));
  if (other) zoom(apart(event, other) / apart(before, other), pointed(other));
  else pan(before.x - event.x, before.y - event.y);
  dragged += apart(event, before);
  fingers.set(event.pointerId, event);
};
canvas.onclick = (event) => {
  const [clicked, distance] = nearest(...pointed(event));
  if (dragged < 5 && distance <= Math.max(0.71, discRadius())) seek(clicked);
};

// The first speed on offer that plays the tour within half a minute is the one chosen.
for (let power = 1; power <= last + 1; power *= 10) {
  for (const speed of [power, 3 * power]) element("speed").add(new Option(`${written(speed)} a second`, speed));
}
element("speed").selectedIndex = [...element("speed").options].findIndex(({ value }) => 30 * value >= last);

function resize() {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  adaptView();
  draw();
}

// Where the other layout has the squares elsewhere, a view that the user moved goes to the piece.
narrow.onchange = () => {
  if (!wide.phone) return;
  chooseLayout();
  buildLayers();
  if (view.mode === "moved" && wide.phone.centres) look(xOf(step), yOf(step));
  resize();
};
new ResizeObserver(resize).observe(canvas);
document.fonts.ready.then(redraw);
onpageshow = () => goTo(step);
goTo(last);
