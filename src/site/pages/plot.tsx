import type { JSX } from "preact";
import { clip, printable } from "../../base/text.ts";
import type { Entry } from "../entry.ts";
import { CONFORMANCE, dateOf, passesOf } from "./parts.tsx";

/** The edges of the plot, in percent of the picture, so that its text keeps its size at any width. */
const EDGES = { left: 15, right: 99, top: 8, bottom: 80 };
const INSET = 2;
const FLOORS = [99, 98, 95, 90, 80, 50, 0];
/** How many characters fit across the picture: on the smallest phone, and from the width at which site.css shows `wide`. */
const ROOM = { narrow: 38, wide: 90 };
/** The first and the last label always fit side by side. */
const LONGEST_LABEL = 15;

interface Point {
  entry: Entry;
  x: number;
  y: number;
  label: string;
  anchor: "start" | "middle" | "end";
}

function between(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

function percent(value: number): string {
  return `${value.toFixed(2)}%`;
}

/** Of the last point, the first and then the others, those whose labels touch no label that was chosen before. */
function labelled(points: readonly Point[], room: number): Set<Point> {
  const chosen = new Map<Point, { from: number; to: number }>();
  for (const point of [...points.slice(-1), ...points.slice(0, -1)]) {
    const width = (100 * point.label.length) / room;
    const from = point.x - width * { start: 0, middle: 0.5, end: 1 }[point.anchor];
    const [to, gap] = [from + width, (point.anchor === "middle" ? 200 : 0) / room];
    if ([...chosen.values()].every((other) => to + gap <= other.from || from - gap >= other.to))
      chosen.set(point, { from, to });
  }
  return new Set(chosen.keys());
}

function Labels({ points, width }: { points: readonly Point[]; width: keyof typeof ROOM }): JSX.Element {
  return (
    <g class={`releases ${width}`}>
      {Array.from(labelled(points, ROOM[width]), ({ x, anchor, label }) => (
        <text key={x} x={percent(x)} y="95%" text-anchor={anchor}>
          {label}
        </text>
      ))}
    </g>
  );
}

/** The axis starts at a round figure below the lowest point, since the last few percent are what a reader looks for. */
export function Plot({ releases }: { releases: readonly Entry[] }): JSX.Element {
  const rates = releases.map(({ score }) => (100 * score.pass) / Math.max(score.total, 1));
  const floor = FLOORS.find((one) => rates.every((rate) => rate > one)) ?? 0;
  const heightOf = (rate: number): number => between(EDGES.bottom, EDGES.top, (rate - floor) / (100 - floor));
  const last = releases.length - 1;
  const points = releases.map(
    (entry, nth): Point => ({
      entry,
      x: between(EDGES.left + INSET, EDGES.right - INSET, nth / last),
      y: heightOf(rates[nth] as number),
      label: clip(printable(entry.version ?? dateOf(entry)), LONGEST_LABEL),
      anchor: nth === 0 ? "start" : nth === last ? "end" : "middle",
    }),
  );
  return (
    <svg
      class="plot"
      role="img"
      aria-label="The share of cases that each release passes. The table below has the figures."
    >
      {[floor, (floor + 100) / 2, 100].map((rate) => {
        const y = percent(heightOf(rate));
        return (
          <g key={rate}>
            <line class="grid" x1={percent(EDGES.left)} x2={percent(EDGES.right)} y1={y} y2={y} />
            <text x={percent(EDGES.left - 1)} y={y} dy="0.35em" text-anchor="end">
              {rate}%
            </text>
          </g>
        );
      })}
      {points.slice(1).map(({ x, y }, nth) => {
        const before = points[nth] as Point;
        return <line key={x} x1={percent(before.x)} y1={percent(before.y)} x2={percent(x)} y2={percent(y)} />;
      })}
      {points.map(({ entry, x, y, label }) => (
        <circle
          key={x}
          class={CONFORMANCE[entry.conformance].tone}
          cx={percent(x)}
          cy={percent(y)}
          r={last < 20 ? 5 : 3}
        >
          <title>{`${label}: ${passesOf(entry.score)} pass`}</title>
        </circle>
      ))}
      <Labels points={points} width="narrow" />
      <Labels points={points} width="wide" />
    </svg>
  );
}
