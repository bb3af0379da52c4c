import { countOf, type PathStep } from "../../../core/src/index.js";
import { tableLines } from "./table.js";

/** The way from a source to a call, an event a line, each with the edge that leads to it. */
export function renderPath(path: readonly PathStep[], indent = ""): string {
  const rows = path.flatMap((step) => [
    ...(step.skipped ? [["", "", `(${countOf(step.skipped, "more event")})`]] : []),
    [edgeOf(step), `#${step.seq}`, eventOf(step)],
  ]);
  return tableLines(rows, [2])
    .map((line) => `${indent}${line}\n`)
    .join("");
}

function edgeOf({ edge, via }: PathStep): string {
  if (edge === undefined) return "source   ";
  return `${edge}${via ? ` (${via})` : ""} ->`;
}

function eventOf({ event, name }: PathStep): string {
  if (event === "model") return "model turn";
  return event === "input" ? `input ${name}` : `${event} of ${name}`;
}
