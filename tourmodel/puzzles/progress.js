// The player's progress, which the browser stores and all tabs of one puzzle share. A tab reads the store
// before each action and writes it only after an edit, so it never puts back an older board.

// A stored format: later releases must read it. An edit is a list of [square, number before, number after].
const state = {
  numbers: squares.map((square) => (isGiven(square) ? solution[square] : 0)),
  chosen: solution.indexOf(1),
  done: [],
  undone: [],
};
let lastSeen = null; // what the store held when this tab last read or wrote it

// Takes over what another tab has stored, and tells whether there was anything.
function load() {
  try {
    const text = localStorage.getItem(puzzle.key);
    if (text === lastSeen) return false;
    lastSeen = text;
    return adopt(JSON.parse(text));
  } catch {
    return false;
  }
}

function adopt(stored) {
  const isWhole = stored?.numbers?.length === squares.length && Array.isArray(stored.done) && Array.isArray(stored.undone);
  if (isWhole) Object.assign(state, stored);
  return isWhole;
}

// A browser may deny a file its storage, or have none left. The history entry then still outlives a reload.
function store() {
  const text = JSON.stringify(state);
  try {
    localStorage.setItem(puzzle.key, text);
    lastSeen = text;
  } catch {
    history.replaceState({ key: puzzle.key, state, over: lastSeen }, "");
  }
}

// Gives the edit, unless it changes nothing.
function edit(changes) {
  const made = changes
    .filter(([square, number]) => !isGiven(square) && state.numbers[square] !== number)
    .map(([square, number]) => [square, state.numbers[square], number]);
  if (!made.length) return null;
  for (const [square, , number] of made) state.numbers[square] = number;
  state.done.push(made);
  state.undone = [];
  store();
  return made;
}

const BEFORE = 1, AFTER = 2;

// Moves the latest edit from one list to the other, and writes the numbers of that `side` of it.
function replay(from, to, side) {
  const made = from.pop();
  if (!made) return;
  to.push(made);
  for (const change of made) state.numbers[change[0]] = change[side];
  state.chosen = made.at(-1)[0];
  store();
}

load();
if (history.state?.key === puzzle.key && (history.state.over ?? null) === lastSeen) adopt(history.state.state);
