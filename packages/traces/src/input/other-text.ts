import { tableAt } from "./csv-items.js";

/** How files that aren't JSON start, and what to say of each. */
const OTHER_STARTS: readonly (readonly [start: RegExp, refusal: string])[] = [
  [
    /^\s*<(?:!doctype html|html)\b/i,
    "this seems to be a web page, such as a login page or a trace viewer; download the trace as JSON",
  ],
  [/^\s*<\?xml\b/, "this seems to be XML; export the spans as JSON"],
  [/^(?:%PDF-|\x89PNG|\xff?\xd8.{4,6}(?:JFIF|Exif))/s, "this seems to be a PDF or an image; export the spans as JSON"],
  [/^SQLite format 3/, "this seems to be an SQLite database; export its traces as JSON with the program that wrote it"],
  [/^(?:ARROW1|Obj.{1,4}avro)/s, "this seems to be Arrow or Avro; export the spans as JSON"],
  [/^# (?:HELP|TYPE) \w/m, "this seems to be Prometheus metrics, not traces; export the spans"],
  [
    /\bResourceSpans #\d/,
    "this seems to be the output of the Collector's debug exporter, which is for people; use its file exporter",
  ],
  [/^(?:receivers|exporters):\s*$/m, "this seems to be a Collector's configuration; give the file that it exports to"],
  [
    /^(?:tools|extends|gate):(?:\s*$| *[[{])|^version: 1\s*$/m,
    "this seems to be a spangate policy; pass it with --policy",
  ],
  [/^\s*\[?\{'\w+':/, "this seems to be data as Python prints it; write it with json.dump"],
];

/** What a file that starts so seems to be. It is said only if nothing further down can be read. */
export function otherTextAt(start: string): string | undefined {
  const known = OTHER_STARTS.find(([pattern]) => pattern.test(start))?.[1];
  if (known) return known;
  if (start.split("\n").some((line) => tableAt(line)?.isKnown))
    return "this seems to be a CSV export with other lines above its header; remove those";
  if (!tableAt(start)) return undefined;
  return "this seems to be a CSV table, and only Langfuse's and MLflow's are read; export the spans as JSON";
}
