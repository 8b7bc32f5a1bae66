// Finds the simplest deduction that the numbers now on the board allow, and words its reason.
// The deductions are those that define the levels in deductions.py.

const MOST_TRIED = 30, MOST_PLACES = 4; // numbers that are tried out when deductions stall, and places for each

const pairs = (moves) => new Set(moves.map(String));
const barred = pairs(puzzle.barred), required = pairs(puzzle.required), optional = new Set(puzzle.optional);
const ahead = neighbours.map((others, square) => others.filter((other) => !barred.has(`${square},${other}`)));
const behind = neighbours.map((others, square) => others.filter((other) => !barred.has(`${other},${square}`)));
const isRequired = (a, b) => required.has(`${a},${b}`) || required.has(`${b},${a}`);
const nameOf = (square) => (puzzle.noun === "node" ? `node ${names[square]}` : names[square]);

// A board on which no number is written twice. `where[number]` is its square, if it is written.
// A gap is a pair of written numbers with only missing ones between them.
class Grid {
  constructor(numbers) {
    this.numbers = numbers;
    this.where = [];
    numbers.forEach((number, square) => {
      if (number) this.where[number] = square;
    });
    const written = Object.keys(this.where).map(Number);
    this.gaps = written.slice(1).map((high, at) => [written[at], high]).filter(([low, high]) => high > low + 1);
  }

  empty(candidates) {
    return candidates.filter((square) => !this.numbers[square]);
  }

  // A copy with these deductions written, but for any whose number or square is taken by then.
  after(deductions) {
    const numbers = [...this.numbers], used = new Set(numbers);
    for (const { number, square } of deductions) {
      if (numbers[square] || used.has(number)) continue;
      numbers[square] = number;
      used.add(number);
    }
    return new Grid(numbers);
  }

  // Each missing number, with the squares that are the right count of moves from both ends of its gap.
  get places() {
    this.knownPlaces ??= this.gaps.flatMap(([low, high]) => {
      const reach = (from, table) => new Set(this.empty([...from].flatMap((square) => table[square])));
      const found = [];
      let reached = [this.where[low]];
      for (let number = low + 1; number < high; number++) {
        reached = reach(reached, ahead);
        found.push({ number, low, high, squares: [...reached] });
      }
      reached = [this.where[high]];
      for (const place of [...found].reverse()) {
        const before = reach(reached, behind);
        place.squares = place.squares.filter((square) => before.has(square));
        reached = place.squares;
      }
      return found;
    });
    return this.knownPlaces;
  }

  // Whether a number has no place, a square no number, or two numbers in a row no move.
  isBroken() {
    const fillable = new Set(this.places.flatMap((place) => place.squares));
    const isCutOff = (square, number) => number + 1 in this.where && !ahead[square].includes(this.where[number + 1]);
    return (
      this.places.some((place) => !place.squares.length) ||
      this.empty(squares).some((square) => !optional.has(square) && !fillable.has(square)) ||
      this.where.some(isCutOff)
    );
  }
}

// Each deduction is { number, square, grounds, reason }, where `grounds` are the squares that it argues from.

function* nextDoors(grid) {
  for (const [low, high] of grid.gaps) {
    const after = grid.empty(ahead[grid.where[low]]), before = grid.empty(behind[grid.where[high]]);
    const cases = [[low + 1, after, [low]], [high - 1, before, [high]]];
    if (high === low + 2) cases.push([low + 1, after.filter((square) => before.includes(square)), [low, high]]);
    for (const [number, found, from] of cases) {
      if (found.length !== 1) continue;
      const words = from.length > 1 ? `both ${low} and ${high}` : from[0];
      const reason = `No other empty ${puzzle.noun} is ${puzzle.move} from ${words}.`;
      yield { number, square: found[0], grounds: from.map((written) => grid.where[written]), reason };
    }
  }
}

function* deadEnds(grid) {
  const ends = new Set(grid.gaps.flat());
  for (const written of ends) {
    const lacking = [written - 1, written + 1].filter((n) => n >= 1 && n <= last && !(n in grid.where));
    if (lacking.length > 1) continue;
    const [number] = lacking, from = grid.where[written], lacks = `${written} lacks only ${number}`;
    for (const square of grid.empty(neighbours[from])) {
      if (optional.has(square)) continue;
      const ways = neighbours[square].filter((way) => way !== from && (!grid.numbers[way] || ends.has(grid.numbers[way])));
      if (ways.length === 1) {
        const reason = `The tour can pass through it only by way of ${written} and ${nameOf(ways[0])}, and ${lacks}.`;
        yield { number, square, grounds: [from, ...ways], reason };
      } else if (isRequired(from, square)) {
        yield { number, square, grounds: [from], reason: `The move between there and ${written} is required, and ${lacks}.` };
      }
    }
  }
}

function* onlyPlaces(grid, longestGap = Infinity) {
  for (const { number, low, high, squares: found } of grid.places) {
    if (found.length !== 1 || high - low - 1 > longestGap) continue;
    const distances = `${plural(number - low, "move")} after ${low} and ${high - number} before ${high}`;
    const reason = `Through empty ${puzzle.noun}s, no other is ${distances}.`;
    yield { number, square: found[0], grounds: [grid.where[low], grid.where[high]], reason };
  }
}

function* onlyNumbers(grid) {
  const takers = squares.map(() => []);
  for (const place of grid.places) for (const square of place.squares) takers[square].push(place);
  const reason =
    `That ${puzzle.noun} needs a number, and no other can get there through empty ${puzzle.noun}s ` +
    "from the written numbers before and after it.";
  for (const square of squares) {
    if (takers[square].length !== 1 || optional.has(square)) continue;
    const [{ number, low, high }] = takers[square];
    yield { number, square, grounds: [grid.where[low], grid.where[high]], reason };
  }
}

// All the deductions of the simplest kind that has any.
function simplest(grid) {
  for (const find of [nextDoors, deadEnds, (grid) => onlyPlaces(grid, puzzle.shortGap), onlyPlaces, onlyNumbers]) {
    const found = [...find(grid)];
    if (found.length) return found;
  }
  return [];
}

function leadsToContradiction(grid) {
  const found = simplest(grid);
  if (!found.length) return grid.isBroken();
  return leadsToContradiction(grid.after(found));
}

// A number whose other places each lead to a contradiction, or else the one with the fewest places.
function byTrial(grid) {
  const choices = [...grid.places].sort((a, b) => a.squares.length - b.squares.length).slice(0, MOST_TRIED);
  const elsewhere = ({ number, squares }) => squares.filter((square) => solution[square] !== number);
  const fails = (number, square) => leadsToContradiction(grid.after([{ number, square }]));
  const settled = choices.find(
    (place) => place.squares.length <= MOST_PLACES && elsewhere(place).every((square) => fails(place.number, square)),
  );
  const place = settled ?? choices[0], grounds = elsewhere(place);
  const others = `It could also reach ${listed(grounds.map(nameOf), MOST_PLACES)}`;
  const rest = puzzle.hasOtherRules
    ? "The moves alone do not quickly rule that out: try it against the puzzle's other rules."
    : "No short deduction rules that out: only a search does.";
  const reason = settled ? `${others}, but try it there, and a contradiction follows.` : `${others}. ${rest}`;
  return { number: place.number, square: solution.indexOf(place.number), grounds, reason };
}

// For a board without mistakes. Of equally simple deductions, the one nearest to the number `recent`.
function nextHint(numbers, recent) {
  const grid = new Grid(numbers), distance = ({ number }) => Math.abs(number - recent);
  return simplest(grid).sort((a, b) => distance(a) - distance(b))[0] ?? byTrial(grid);
}
