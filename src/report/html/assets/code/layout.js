// Places the circles of one view, by a force simulation that gives the same result each time.

const TICKS = 160;
/** The part of its speed that a circle keeps. Little friction lets it swing out of a tangle. */
const INERTIA = 0.85;
const SPRING_LENGTH = 60;
const REPULSION = 200;
const GRAVITY = 0.08;
/** The room around a circle, which holds its label. */
const LABEL_ROOM = 24;
const MIN_ROOM = 44;
/** Labels and screens are wider than they are high, so the finished layout is stretched. */
const STRETCH = 1.65;
const MARGINS = { x: 90, y: 64 };
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** @typedef {{ x: number, y: number, vx: number, vy: number, room: number, springs: number }} Mass */

/**
 * @param {number[]} radii
 * @param {{ from: number, to: number }[]} springs The circles that pull on each other.
 */
export function layOut(radii, springs) {
  const masses = radii.map((radius, at) => {
    const [distance, angle] = [10 * Math.sqrt(at + 0.5), at * GOLDEN_ANGLE];
    const [x, y] = [distance * Math.cos(angle), distance * Math.sin(angle)];
    return { x, y, vx: 0, vy: 0, room: Math.max(radius + LABEL_ROOM, MIN_ROOM), springs: 0 };
  });
  for (const { from, to } of springs) {
    masses[from].springs += 1;
    masses[to].springs += 1;
  }
  for (let tick = 1; tick <= TICKS; tick++) {
    const heat = 0.001 ** (tick / TICKS);
    for (const { from, to } of springs) pullTogether(masses[from], masses[to], heat);
    // Circles can pass each other to find their neighbours, as long as they are points.
    pushApart(masses, heat, tick > TICKS / 3);
    for (const mass of masses) {
      mass.vx = (mass.vx - mass.x * GRAVITY * heat) * INERTIA;
      mass.vy = (mass.vy - mass.y * GRAVITY * heat) * INERTIA;
      mass.x += mass.vx;
      mass.y += mass.vy;
    }
  }
  const angle = longAxis(masses);
  const xs = masses.map(({ x, y }) => (x * Math.cos(angle) + y * Math.sin(angle)) * STRETCH);
  const ys = masses.map(({ x, y }) => y * Math.cos(angle) - x * Math.sin(angle));
  const [left, top] = [Math.min(...xs) - MARGINS.x, Math.min(...ys) - MARGINS.y];
  return {
    width: Math.max(...xs) + MARGINS.x - left,
    height: Math.max(...ys) + MARGINS.y - top,
    centres: xs.map((x, at) => ({ x: Math.round(x - left), y: Math.round(ys[at] - top) })),
  };
}

/**
 * The angle along which the circles spread most, and which is laid level.
 * @param {Mass[]} masses Gravity has centred them.
 */
function longAxis(masses) {
  const slant = masses.reduce((sum, { x, y }) => sum + 2 * x * y, 0);
  const width = masses.reduce((sum, { x, y }) => sum + x * x - y * y, 0);
  return Math.atan2(slant, width) / 2;
}

/**
 * The end with fewer springs moves more.
 * @param {Mass} a
 * @param {Mass} b
 * @param {number} heat
 */
function pullTogether(a, b, heat) {
  const [x, y] = [b.x + b.vx - a.x - a.vx, b.y + b.vy - a.y - a.vy];
  const distance = Math.sqrt(x * x + y * y) || 1;
  const pull = ((SPRING_LENGTH - distance) / distance) * (heat / Math.min(a.springs, b.springs));
  nudge(a, b, x * pull, y * pull, a.springs / (a.springs + b.springs));
}

/**
 * @param {Mass[]} masses
 * @param {number} heat
 * @param {boolean} keepsRoom
 */
function pushApart(masses, heat, keepsRoom) {
  for (let one = 0; one < masses.length; one++) {
    for (let other = 0; other < one; other++) {
      const a = masses[one];
      const b = masses[other];
      const x = b.x + b.vx - a.x - a.vx;
      const y = b.y + b.vy - a.y - a.vy;
      const distance = Math.max(1, Math.sqrt(x * x + y * y));
      const overlap = keepsRoom ? Math.max(0, a.room + b.room - distance) : 0;
      const push = ((2 * REPULSION * heat) / distance + overlap) / distance;
      nudge(a, b, x * push, y * push, 0.5);
    }
  }
}

/**
 * Speeds `b` away from `a`.
 * @param {Mass} a
 * @param {Mass} b
 * @param {number} x
 * @param {number} y
 * @param {number} share The part of the change that falls on `b`.
 */
function nudge(a, b, x, y, share) {
  b.vx += x * share;
  b.vy += y * share;
  a.vx -= x * (1 - share);
  a.vy -= y * (1 - share);
}
