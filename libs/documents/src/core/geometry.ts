/** `top` is the smaller y, also in a PDF's page space, where y grows upwards. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export type Point = readonly [x: number, y: number];
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
export const UNIT_SQUARE: Box = { left: 0, top: 0, right: 1, bottom: 1 };

export function toMatrix([a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: readonly number[]): Matrix {
  return [a, b, c, d, e, f];
}

export function toBox([x0 = 0, y0 = 0, x1 = 0, y1 = 0]: readonly number[]): Box {
  return boundsOf([
    [x0, y0],
    [x1, y1],
  ]);
}

/** `m` first, then `n`. */
export function multiply(m: Matrix, n: Matrix): Matrix {
  return [
    m[0] * n[0] + m[1] * n[2],
    m[0] * n[1] + m[1] * n[3],
    m[2] * n[0] + m[3] * n[2],
    m[2] * n[1] + m[3] * n[3],
    m[4] * n[0] + m[5] * n[2] + n[4],
    m[4] * n[1] + m[5] * n[3] + n[5],
  ];
}

export function invert([a, b, c, d, e, f]: Matrix): Matrix {
  const det = a * d - b * c;
  return [d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det];
}

export function apply(m: Matrix, x: number, y: number): Point {
  return [x * m[0] + y * m[2] + m[4], x * m[1] + y * m[3] + m[5]];
}

export function boundsOf(points: readonly Point[]): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

export function transformed({ left, top, right, bottom }: Box, m: Matrix): Box {
  return boundsOf([apply(m, left, top), apply(m, right, top), apply(m, left, bottom), apply(m, right, bottom)]);
}

export function contains(box: Box, [x, y]: Point): boolean {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

export function centreOf({ left, top, right, bottom }: Box): Point {
  return [(left + right) / 2, (top + bottom) / 2];
}

export function sizeOf({ left, top, right, bottom }: Box): [width: number, height: number] {
  return [right - left, bottom - top];
}

export function union(a: Box, b: Box): Box {
  const { min, max } = Math;
  return {
    left: min(a.left, b.left),
    top: min(a.top, b.top),
    right: max(a.right, b.right),
    bottom: max(a.bottom, b.bottom),
  };
}

export function grown({ left, top, right, bottom }: Box, margin: number): Box {
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

export function scaled({ left, top, right, bottom }: Box, x: number, y = x): Box {
  return { left: left * x, top: top * y, right: right * x, bottom: bottom * y };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** Upright boxes that cover a transformed one. If it comes out slanted, one box would cover much else besides. */
export function covering(box: Box, m: Matrix): Box[] {
  const [width, height] = sizeOf(box);
  if (Math.abs(m[0] * m[1]) < 1e-6) return [transformed(box, m)];
  const [columns, rows] = [Math.ceil((6 * width) / Math.max(height, 6)), 6];
  return Array.from({ length: columns * rows }, (_, index) => {
    const [left, top] = [
      box.left + (width * (index % columns)) / columns,
      box.top + (height * Math.floor(index / columns)) / rows,
    ];
    return transformed({ left, top, right: left + width / columns, bottom: top + height / rows }, m);
  });
}
