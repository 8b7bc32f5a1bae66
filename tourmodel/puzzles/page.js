// Plays a puzzle: the board, the pad and the keys.

const PAUSE = 1500; // milliseconds after a digit, at which its number ends
const MOST_NAMED = 3; // numbers in a message

const board = byId("board"), narrow = matchMedia("(max-width: 600px)");
const layout = () => (narrow.matches ? puzzle.phone : puzzle.desk);

let typing = null; // while a number is typed: its `digits`, the `edit` that they made, and the `timer` of the pause
let remark = {}; // until the next edit: a `text`, and perhaps a `hint`
let column = null; // the x that Up and Down keep to, since rows of hexagons are staggered
const marked = new Map(); // squares that were found wrong, with the numbers that they held

const mistakes = () => squares.filter((square) => state.numbers[square] && state.numbers[square] !== solution[square]);
const isMarked = (square) => marked.get(square) === state.numbers[square];
const isSolved = () => squares.every((square) => state.numbers[square] === solution[square]);

// For each number, how often it is written.
function uses() {
  const counts = Array(last + 1).fill(0);
  for (const number of state.numbers) counts[number]++;
  return counts;
}

const numbersWhose = (test) => uses().flatMap((count, number) => (number && test(count) ? [number] : []));
const missing = () => numbersWhose((count) => count === 0);

// Actions

function write(changes) {
  remark = {};
  return edit(changes);
}

function endNumber() {
  clearTimeout(typing?.timer);
  typing = null;
}

// Each tab keeps its own chosen square.
function catchUp() {
  const { chosen } = state;
  if (!load()) return;
  state.chosen = chosen;
  remark = {};
  endNumber();
}

// The digits of one number are one edit. If they are not a number of the puzzle, the square stays as it was.
function type(digit) {
  catchUp();
  const square = state.chosen, digits = (typing?.digits ?? "") + digit, number = Number(digits);
  if (typing?.edit) replay(state.done, [], BEFORE);
  endNumber();
  if (isGiven(square)) {
    remark = { text: `${names[square]} is a clue. Choose an empty ${puzzle.noun}.` };
  } else {
    typing = { digits, timer: setTimeout(() => { endNumber(); show(); }, PAUSE) };
    if (number >= 1 && number <= last) typing.edit = write([[square, number]]);
    else remark = { text: `${digits.slice(0, 12)} was not written: the numbers run from 1 to ${last}.` };
  }
  show();
}

function mark(wrong) {
  for (const square of wrong) marked.set(square, state.numbers[square]);
}

function check() {
  const wrong = mistakes(), verb = wrong.length === 1 ? "is" : "are";
  mark(wrong);
  if (wrong.length) remark = { text: `${plural(wrong.length, "number")} ${verb} wrong.` };
  else remark = { text: `All right so far: ${missing().length} to go.` };
}

function hint() {
  const [mistake] = mistakes();
  if (mistake !== undefined) {
    state.chosen = mistake;
    mark([mistake]);
    remark = { text: `${state.numbers[mistake]} does not go on ${nameOf(mistake)}. Erase it first.` };
  } else if (!isSolved()) {
    const found = nextHint(state.numbers, state.done.at(-1)?.[0][AFTER] ?? 1);
    state.chosen = found.square;
    remark = { text: `${found.number} goes on ${nameOf(found.square)}. ${found.reason}`, hint: found };
  }
}

function writeHint() {
  if (!remark.hint) return;
  state.chosen = remark.hint.square;
  write([[state.chosen, remark.hint.number]]);
}

// The nearest square in a direction, and by preference straight ahead.
function move(across, down) {
  const { centres, round } = layout(), [fromX, fromY] = centres[state.chosen];
  const lineX = down ? (column ?? fromX) : fromX, detour = round ? 1 : 3;
  let least = Infinity;
  centres.forEach(([x, y], square) => {
    const onward = (x - fromX) * across + (y - fromY) * down;
    const cost = onward + detour * Math.abs((x - lineX) * down - (y - fromY) * across);
    if (onward > 0.01 && cost < least) {
      least = cost;
      state.chosen = square;
    }
  });
  column = down ? lineX : null;
}

const actions = {
  erase: () => write([[state.chosen, 0]]),
  restart: () => write(squares.map((square) => [square, 0])),
  undo() {
    remark = {};
    replay(state.done, state.undone, BEFORE);
  },
  redo() {
    remark = {};
    replay(state.undone, state.done, AFTER);
  },
  check,
  hint,
};

function act(action) {
  catchUp();
  endNumber();
  const { chosen } = state;
  action();
  if (state.chosen !== chosen && action !== KEYS.arrowup && action !== KEYS.arrowdown) column = null;
  show();
  cells[state.chosen].scrollIntoView({ block: "nearest", inline: "nearest" });
}

// Showing

// The missing numbers that come just before or after one on a neighbour of the chosen square.
function offers() {
  if (state.numbers[state.chosen]) return [];
  const beside = new Set(neighbours[state.chosen].map((other) => state.numbers[other]).filter(Boolean));
  return missing().filter((number) => beside.has(number - 1) || beside.has(number + 1));
}

function progress() {
  const lacking = missing(), repeated = numbersWhose((count) => count > 1);
  const said = (numbers) => `${listed(numbers, MOST_NAMED)} ${numbers.length === 1 ? "is" : "are"}`;
  const stillWrong = squares.filter(isMarked).length, choices = clues[state.chosen];
  if (repeated.length && !typing) {
    const twice = `${said(repeated)} written more than once`;
    return lacking.length && lacking.length <= MOST_NAMED ? `${twice}, and ${said(lacking)} missing.` : `${twice}.`;
  }
  if (stillWrong) return `${plural(stillWrong, "marked number")} left to correct.`;
  if (!lacking.length) return "Every number is used, but not all are right. Check shows which.";
  if (choices.length > 1) return `${names[state.chosen]} holds ${choices.join(" or ")}.`;
  return `${plural(lacking.length, "number")} to go. Choose a ${puzzle.noun}, and write its number.`;
}

function show() {
  const counts = uses(), solved = isSolved(), near = new Set(solved || remark.hint ? [] : neighbours[state.chosen]);
  cells.forEach((cell, square) => {
    const number = state.numbers[square], choices = clues[square], isChosen = square === state.chosen;
    cell.textContent = number || choices.slice(0, 2).join(",") + (choices.length > 2 ? "…" : "");
    const kinds = {
      given: isGiven(square),
      choice: !number && choices.length,
      near: near.has(square),
      typing: typing && isChosen,
      clash: number && counts[number] > 1 && !(typing && !isChosen),
      wrong: isMarked(square),
      ground: remark.hint?.grounds.includes(square),
      hinted: remark.hint?.square === square,
    };
    const content = number || choices.join(" or ") || "empty";
    cell.className = Object.keys(kinds).filter((kind) => kinds[kind]).join(" ");
    cell.tabIndex = isChosen ? 0 : -1;
    cell.setAttribute("aria-current", isChosen);
    cell.setAttribute("aria-label", `${names[square]}: ${content}${kinds.given ? ", a clue" : ""}`);
  });
  if (board.contains(document.activeElement)) focusBoard();
  board.classList.toggle("solved", solved);
  showOffers();
  byId("undo").disabled = !state.done.length;
  byId("redo").disabled = !state.undone.length;
  byId("message").textContent = solved ? "Solved." : (remark.text ?? progress());
}

// Write lies apart from Hint, so that a double tap cannot write a hint unread.
function showOffers() {
  const row = byId("offers");
  row.replaceChildren();
  if (remark.hint?.square === state.chosen) {
    button(row, `Write ${remark.hint.number}`, () => act(writeHint)).id = "write";
  } else {
    for (const number of offers()) button(row, number, () => act(() => write([[state.chosen, number]])));
  }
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

// Controls

const focusBoard = () => cells[state.chosen].focus({ preventScroll: true });

function button(parent, text, onClick) {
  const made = parent.appendChild(document.createElement("button"));
  made.textContent = text;
  made.addEventListener("click", onClick);
  return made;
}

const cells = squares.map((square) => button(board, "", () => act(() => (state.chosen = square))));
for (const digit of [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]) button(byId("digits"), digit, () => type(digit));
for (const [name, action] of Object.entries(actions)) byId(name).addEventListener("click", () => act(action));

// After a click or a tap the keys belong to the board again. Else Enter would press that button once more.
document.querySelector("footer").addEventListener("click", (event) => {
  if (event.detail) focusBoard();
});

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
  h: () => (remark.hint ? writeHint() : hint()),
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), isDigit = /^[0-9]$/.test(key);
  if (event.altKey || (event.repeat && (isDigit || key === "h"))) return;
  let action = KEYS[key];
  if (event.ctrlKey || event.metaKey) {
    action = { z: event.shiftKey ? actions.redo : actions.undo, y: actions.redo }[key];
  } else if (isDigit) {
    focusBoard();
    return type(key);
  }
  if (!action) return;
  event.preventDefault();
  focusBoard();
  act(action);
});

for (const name of ["storage", "pageshow"]) {
  addEventListener(name, () => {
    catchUp();
    show();
  });
}
new ResizeObserver(fit).observe(board.parentElement);
board.classList.toggle("lined", puzzle.lined);
fit();
show();
