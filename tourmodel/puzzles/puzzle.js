"use strict";
// The puzzle that page.py wrote into the page. A square is an index into its lists, and 0 is no number.

const byId = (id) => document.getElementById(id);
const puzzle = JSON.parse(byId("puzzle").textContent);
const { names, solution, clues, neighbours } = puzzle;
const squares = names.map((_, square) => square);
const last = Math.max(...solution);
const isGiven = (square) => clues[square].length === 1;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function listed(items, most) {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : String(shown[0]);
}
