// Plays a puzzle. A square is an index into the lists of `puzzle`, and the number 0 is an empty square.

const byId = (id) => document.getElementById(id);
const puzzle = JSON.parse(byId("puzzle").textContent);
const { names, solution, clues, neighbours } = puzzle;
const squares = names.map((_, square) => square);
const last = Math.max(...solution);
const board = byId("board"), narrow = matchMedia("(max-width: 600px)");
const isGiven = (square) => clues[square].length === 1;
const layout = () => (narrow.matches ? puzzle.phone : puzzle.desk);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// All that a reload keeps. An edit is a list of [square, number before, number after].
const state = restored() ?? {
  numbers: squares.map((square) => (isGiven(square) ? solution[square] : 0)),
  chosen: solution.indexOf(1),
  done: [],
  undone: [],
};
const { numbers } = state;
let isTyping = false; // whether the next digit goes on the end of the chosen square's number
let remark = {}; // until the next edit: a `text`, the squares that are `wrong`, or a `hint`

// A browser may deny a file its storage. The history entry then still outlives a reload.
function restored() {
  let kept = history.state?.key === puzzle.key ? history.state.state : null;
  try {
    kept = JSON.parse(localStorage.getItem(puzzle.key)) ?? kept;
  } catch {}
  return kept?.numbers?.length === squares.length ? kept : null;
}

function keep() {
  try {
    localStorage.setItem(puzzle.key, JSON.stringify(state));
  } catch {
    history.replaceState({ key: puzzle.key, state }, "");
  }
}

function edit(changes) {
  const made = changes
    .filter(([square, number]) => !isGiven(square) && numbers[square] !== number)
    .map(([square, number]) => [square, numbers[square], number]);
  if (made.length) {
    state.done.push(made);
    state.undone = [];
  }
  for (const [square, , number] of made) numbers[square] = number;
  remark = {};
  return made.length > 0;
}

function replay(from, to, side) {
  if (!from.length) return;
  to.push(from.pop());
  for (const change of to.at(-1)) numbers[(state.chosen = change[0])] = change[side];
  remark = {};
}

// The digits of one number are one edit. A digit that would make it too large begins a new number.
function type(digit) {
  const square = state.chosen, longer = 10 * numbers[square] + digit, top = state.done.at(-1);
  if (isGiven(square)) {
    remark = { text: `${names[square]} is a clue. Choose an empty square.` };
  } else if (isTyping && longer <= last) {
    if (top?.length === 1 && top[0][0] === square && isTyping === top) replay(state.done, [], 1);
    isTyping = edit([[square, longer]]) ? state.done.at(-1) : true;
  } else if (digit > 0 && digit <= last) {
    isTyping = edit([[square, digit]]) ? state.done.at(-1) : true;
  }
  show();
}

const mistakes = () => squares.filter((square) => numbers[square] && numbers[square] !== solution[square]);
const missing = () => last - numbers.filter(Boolean).length;
const isSolved = () => squares.every((square) => numbers[square] === solution[square]);

function check() {
  const wrong = mistakes(), verb = wrong.length === 1 ? "is" : "are";
  const text = wrong.length ? `${plural(wrong.length, "number")} ${verb} wrong.` : `All right so far: ${missing()} to go.`;
  remark = { text, wrong };
}

// A hint rests on those before it, so the first that is not yet written follows from the board as it is.
function hint() {
  const [mistake] = mistakes();
  if (remark.hint) {
    edit([[(state.chosen = remark.hint.square), remark.hint.number]]);
  } else if (mistake !== undefined) {
    state.chosen = mistake;
    remark = { text: `${numbers[mistake]} does not go on ${names[mistake]}. Erase it first.`, wrong: [mistake] };
  } else if (!isSolved()) {
    const [number, square, grounds, text] = puzzle.hints.find(([, square]) => !numbers[square]);
    state.chosen = square;
    remark = { text, hint: { number, square, grounds } };
  }
}

// The nearest square in a direction, and by preference straight ahead.
function move(across, down) {
  const { centres } = layout(), [fromX, fromY] = centres[state.chosen];
  let least = Infinity;
  centres.forEach(([x, y], square) => {
    const ahead = (x - fromX) * across + (y - fromY) * down;
    const cost = ahead + 3 * Math.abs((x - fromX) * down - (y - fromY) * across);
    if (ahead > 0.01 && cost < least) [least, state.chosen] = [cost, square];
  });
}

const actions = {
  erase: () => edit([[state.chosen, 0]]),
  undo: () => replay(state.done, state.undone, 1),
  redo: () => replay(state.undone, state.done, 2),
  restart: () => edit(squares.map((square) => [square, 0])),
  check,
  hint,
};

function act(action) {
  isTyping = false;
  action();
  show();
  cells[state.chosen].scrollIntoView({ block: "nearest", inline: "nearest" });
}

function button(parent, text, onClick) {
  const made = parent.appendChild(document.createElement("button"));
  made.textContent = text;
  made.addEventListener("click", onClick);
  return made;
}

// The missing numbers that come just before or after one on a neighbour of the chosen square.
function offers() {
  if (numbers[state.chosen]) return [];
  const beside = neighbours[state.chosen].flatMap((other) => (numbers[other] ? [numbers[other] - 1, numbers[other] + 1] : []));
  return [...new Set(beside)].filter((n) => n > 0 && n <= last && !numbers.includes(n)).sort((a, b) => a - b);
}

function show() {
  const uses = new Map(), solved = isSolved(), near = new Set(solved || remark.hint ? [] : neighbours[state.chosen]);
  for (const number of numbers) uses.set(number, (uses.get(number) ?? 0) + 1);
  cells.forEach((cell, square) => {
    const number = numbers[square], choices = clues[square];
    cell.textContent = number || choices.slice(0, 2).join(",") + (choices.length > 2 ? "…" : "");
    const kinds = {
      given: isGiven(square),
      choice: !number && choices.length,
      near: near.has(square),
      clash: number && uses.get(number) > 1 && !(isTyping && square !== state.chosen),
      wrong: remark.wrong?.includes(square),
      ground: remark.hint?.grounds.includes(square),
      hinted: remark.hint?.square === square,
    };
    cell.className = Object.keys(kinds).filter((kind) => kinds[kind]).join(" ");
    cell.tabIndex = square === state.chosen ? 0 : -1;
    cell.setAttribute("aria-current", square === state.chosen);
    cell.setAttribute("aria-label", `${names[square]}: ${number || choices.join(" or ") || "empty"}${kinds.given ? ", a clue" : ""}`);
  });
  if (board.contains(document.activeElement)) cells[state.chosen].focus({ preventScroll: true });
  board.classList.toggle("solved", solved);
  byId("offers").replaceChildren();
  for (const number of offers()) button(byId("offers"), number, () => act(() => edit([[state.chosen, number]])));
  byId("undo").disabled = !state.done.length;
  byId("redo").disabled = !state.undone.length;
  byId("hint").textContent = remark.hint ? "Write" : "Hint";
  byId("message").textContent = solved ? "Solved." : (remark.text ?? progress());
  keep();
}

function progress() {
  if (missing() <= 0) return "Every number is used, but not all are right. Check shows which.";
  const choices = clues[state.chosen];
  if (choices.length > 1) return `${names[state.chosen]} holds ${choices.join(" or ")}.`;
  return `${plural(missing(), "number")} to go. Choose a square, and write its number.`;
}

// As large as fits, but never too small to read: a board that does not fit scrolls.
function fit() {
  const { size: [width, height], centres, pitches: [least, most], type: size, round } = layout();
  const room = board.parentElement.getBoundingClientRect();
  const pitch = Math.max(least, Math.min(most, (room.width - 2) / width, (room.height - 2) / height));
  board.style.cssText = `width:${width * pitch}px;height:${height * pitch}px;--pitch:${pitch}px;--type:${size * pitch}px`;
  board.classList.toggle("round", round);
  centres.forEach(([x, y], square) => (cells[square].style.cssText = `left:${x * pitch}px;top:${y * pitch}px`));
}

const cells = squares.map((square) => button(board, "", () => act(() => (state.chosen = square))));
for (const digit of [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]) button(byId("digits"), digit, () => type(digit));
for (const [name, action] of Object.entries(actions)) byId(name).addEventListener("click", () => act(action));

const KEYS = {
  arrowleft: () => move(-1, 0),
  arrowright: () => move(1, 0),
  arrowup: () => move(0, -1),
  arrowdown: () => move(0, 1),
  backspace: actions.erase,
  delete: actions.erase,
  escape: () => (remark = {}),
  u: actions.undo,
  r: actions.redo,
  c: check,
  h: hint,
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  let action = event.altKey ? null : KEYS[key];
  if (event.ctrlKey || event.metaKey) {
    action = { z: event.shiftKey ? actions.redo : actions.undo, y: actions.redo }[key];
  } else if (/^[0-9]$/.test(key) && !event.altKey) {
    cells[state.chosen].focus({ preventScroll: true });
    return type(Number(key));
  }
  if (!action) return;
  event.preventDefault();
  cells[state.chosen].focus({ preventScroll: true });
  act(action);
});

new ResizeObserver(fit).observe(board.parentElement);
board.classList.toggle("lined", puzzle.lined);
fit();
show();
