import { countOf } from "../../../../core/src/index.js";
import type { Timeline, TimelineEdge, TimelineEvent } from "../../statistics/summary.js";
import { type Html, html } from "../html.js";
import { ROW_HEIGHT } from "../style.js";

/** The x of the vertical line that joins the events. Shortcuts are arcs to its left. */
const SPINE = 62;

/** An event, or how many are left out at that place. */
type TimelineRow = TimelineEvent | number;

export function edgeName({ kind, identifierType }: TimelineEdge): string {
  return identifierType ? `${kind} (${identifierType})` : kind;
}

/** Events run down the page, so that each name has a line of its own and a long conversation needs no more width. */
export function timeline({ events, totalEvents, shortcuts, path, source, sink }: Timeline): Html {
  const rows = rowsOf(events, totalEvents);
  const middle = (row: number) => (row + 0.5) * ROW_HEIGHT;
  const heights = new Map(
    rows.flatMap((row, index) => (typeof row === "number" ? [] : [[row.seq, middle(index)] as const])),
  );
  const onPath = new Set([source, sink, ...path.flatMap(({ from, to }) => [from, to])]);
  const others = shortcuts.filter((edge) => !path.some(({ from, to }) => from === edge.from && to === edge.to));

  const draw = (edge: TimelineEdge, style: "path" | "shortcut") => {
    const [from = 0, to = 0] = [heights.get(edge.from), heights.get(edge.to)];
    // A longer arc bulges more, so that nested arcs stay apart, but it never leaves the margin.
    const bulge = ((SPINE - 4) * (to - from)) / (to - from + 3 * ROW_HEIGHT);
    const shape = edge.kind === "sequence" ? `V${to}` : `A${bulge.toFixed(1)} ${(to - from) / 2} 0 0 0 ${SPINE} ${to}`;
    return html`<path class="${style}" d="M${SPINE} ${from}${shape}"><title>${edgeName(edge)}: ${edge.from} to ${edge.to}</title></path>`;
  };
  const point = ([seq, y]: readonly [number, number]) =>
    html`<circle class="${onPath.has(seq) ? "stop" : "hollow"}" cx="${SPINE}" cy="${y}" r="${onPath.has(seq) ? 5.5 : 3}"/>`;

  return html`<div class="timeline"><svg width="${SPINE + 10}" height="${rows.length * ROW_HEIGHT}" role="img" aria-label="The shortest path passes events ${[...onPath].sort((a, b) => a - b).join(", ")}">
<path class="axis" d="M${SPINE} ${middle(0)}V${middle(rows.length - 1)}"/>
${others.map((edge) => draw(edge, "shortcut"))}${path.map((edge) => draw(edge, "path"))}${[...heights].map(point)}</svg>
<ol>${rows.map((row) =>
    typeof row === "number" ? html`<li><i>${countOf(row, "event")} not shown</i></li>` : line(row, onPath.has(row.seq)),
  )}</ol></div>`;
}

function rowsOf(events: readonly TimelineEvent[], total: number): TimelineRow[] {
  const rows: TimelineRow[] = [];
  let next = 0;
  for (const event of events) {
    if (event.seq > next) rows.push(event.seq - next);
    rows.push(event);
    next = event.seq + 1;
  }
  return total > next ? [...rows, total - next] : rows;
}

function line({ seq, kind, name, source, sink }: TimelineEvent, onPath: boolean): Html {
  return html`<li class="${onPath && "on-path"}"><span class="seq">${seq}</span><span>${kind}</span>${
    kind !== "model" && html`<bdi class="name" title="${name}">${name}</bdi>`
  }${(source || sink) && html`<span class="tag">${source ? "source" : "sink"}</span>`}</li>\n`;
}
