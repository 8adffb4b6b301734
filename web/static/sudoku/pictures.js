// Pictures that stand in for digits. Each has its own outline, so colour is never the only sign.

import { svgElement } from "../common.js";

const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 1 ${2 * r} 0a${r} ${r} 0 1 1 ${-2 * r} 0`;

function around(count, place) {
  return Array.from({ length: count }, (_, n) => {
    const angle = (2 * Math.PI * n) / count;
    return place((r) => [r * Math.sin(angle), -r * Math.cos(angle)], n);
  });
}

const spiked = (points, outer, inner) => `M${around(2 * points, (at, n) => at(n % 2 ? inner : outer)).join("L")}Z`;

// Within a square from -50 to 50.
const PICTURES = [
  ["heart", "#e0475b", "M0 42C-70-8-30-62 0-22C30-62 70-8 0 42Z"],
  ["star", "#e3a008", spiked(5, 49, 21)],
  ["moon", "#7c74e8", "M10-44A44 44 0 1 0 42 18A36 36 0 0 1 10-44Z"],
  ["tree", "#23995a", "M0-47L26-10H14L38 26H8V45H-8V26H-38L-14-10H-26Z"],
  ["drop", "#2b93e0", "M0-47C14-22 32-6 32 13A32 32 0 0 1-32 13C-32-6-14-22 0-47Z"],
  ["flower", "#e266b4", around(5, (at) => disc(...at(27), 18)).join("")],
  ["fish", "#ee7b2c", `M48 0Q10-52-26-8L-47-26V26L-26 8Q10 52 48 0ZM20-5a5 5 0 1 0 10 0a5 5 0 1 0-10 0`],
  ["house", "#a8744a", "M0-44L46 0H33V42H10V12H-10V42H-33V0H-46Z"],
  ["boat", "#14a3a3", "M4-46L38 12H4ZM-4-28V12H-32ZM-45 20H45L28 42H-28Z"],
  ["bolt", "#9aa818", "M14-48L-32 8H-4L-14 48L32-10H4Z"],
  ["cloud", "#7f93ad", "M-26 28A20 20 0 0 1-27-12A26 26 0 0 1 23-14A21 21 0 0 1 26 28Z"],
  ["crown", "#b45fd6", "M-44-28L-20 0L0-38L20 0L44-28L35 34H-35Z"],
  ["sun", "#f0603a", spiked(12, 48, 33)],
  ["leaf", "#5fb336", "M40-42C46 20 10 44-26 32L-37 45L-44 38L-32 26C-46-14-14-42 40-42Z"],
  ["bell", "#c58f2d", `M0-44C36-44 22 8 42 26H-42C-22 8-36-44 0-44Z${disc(0, 37, 9)}`],
  ["flag", "#4a72e0", "M-34-45H-25L42-18L-25 10V45H-34Z"],
];

export const hasPictures = (puzzle) => puzzle.digits.length <= PICTURES.length;

export const pictureName = (index) => PICTURES[index][0];

export function picture(index, [x, y], size, look = "") {
  const [name, fill, d] = PICTURES[index];
  const transform = `translate(${x} ${y}) scale(${size / 100})`;
  return svgElement("path", { class: `picture ${look}`, "data-picture": name, d, fill, transform });
}
