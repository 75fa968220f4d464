// Gives jsdom the SVG measurements that Mermaid asks a browser for, so that diagrams can be laid out without one.

/** What is used of an SVG element. */
interface Shape {
  tagName: string;
  textContent: string;
  children: Iterable<Shape>;
  getAttribute(name: string): string | null;
  closest(selector: string): Shape | null;
  querySelectorAll(selector: string): Iterable<Shape>;
}

type Point = [x: number, y: number];

export const FONT_SIZE = 16;
const LINE_HEIGHT = 1.1 * FONT_SIZE;

/** Adds the measuring methods to `prototype`, which is that of SVGElement. */
export function addMeasuring(prototype: object): void {
  Object.assign(prototype, {
    getComputedTextLength(this: Shape) {
      return widthOf(this.textContent);
    },
    getBBox(this: Shape) {
      const points = cornersOf(this);
      if (points.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
      const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
      const [x, y] = [Math.min(...xs), Math.min(...ys)];
      return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
    },
  });
}

/** Slightly wider than Arial. Labels are centred, so an error only changes the padding around them. */
function widthOf(text: string): number {
  const ems = (character: string) => {
    if (character > "\u2e7f" || /[mwMW@…]/.test(character)) return 1;
    if (/[ fijlrt.,:;'!/()]/.test(character)) return 0.32;
    return /[A-Z]/.test(character) ? 0.72 : 0.57;
  };
  return [...text].reduce((sum, character) => sum + ems(character), 0) * FONT_SIZE;
}

const numbersIn = (text = "") => (text.match(/-?\d*\.?\d+(?:e-?\d+)?/g) ?? []).map(Number);

function pointsIn(text?: string): Point[] {
  const numbers = numbersIn(text);
  return numbers.flatMap((x, index): Point[] => (index % 2 ? [] : [[x, numbers[index + 1] ?? 0]]));
}

/** Points whose bounding box is the shape's, before the shape's own transform. */
function cornersOf(shape: Shape): Point[] {
  const text = (name: string) => shape.getAttribute(name) ?? "";
  const number = (name: string) => Number.parseFloat(text(name)) || 0;
  const box = (x: number, y: number, width: number, height: number): Point[] => [
    [x, y],
    [x + width, y + height],
  ];
  switch (shape.tagName) {
    case "text": {
      if (!shape.textContent) return [];
      const rows = [...shape.querySelectorAll(".text-outer-tspan")];
      const lines = rows.length > 0 ? rows : [shape];
      const width = Math.max(...lines.map((line) => widthOf(line.textContent)));
      // A style sheet centres the label of a node.
      const isCentred = text("text-anchor") === "middle" || shape.closest(".node") !== null;
      const left = number("x") - (isCentred ? width / 2 : 0);
      return box(left, rows.length > 0 ? 0 : number("y"), width, lines.length * LINE_HEIGHT + 2);
    }
    case "rect":
      return number("width") ? box(number("x"), number("y"), number("width"), number("height")) : [];
    case "circle":
      return box(number("cx") - number("r"), number("cy") - number("r"), 2 * number("r"), 2 * number("r"));
    case "line":
      return pointsIn(["x1", "y1", "x2", "y2"].map(number).join());
    case "polygon":
      return pointsIn(text("points"));
    case "path":
      // A curve lies within its control points. Only commands with absolute points are read.
      return (text("d").match(/[MLCQ][^A-Za-df-z]*/g) ?? []).flatMap(pointsIn);
    case "defs":
    case "marker":
      return [];
    default:
      return [...shape.children].flatMap((child) => {
        const [dx = 0, dy = 0] = numbersIn(/translate\((.*?)\)/.exec(child.getAttribute("transform") ?? "")?.[1]);
        return cornersOf(child).map(([x, y]): Point => [x + dx, y + dy]);
      });
  }
}
