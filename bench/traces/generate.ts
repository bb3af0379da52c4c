import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";

const MARK = "@@copy@@";
const VARYING = /(?<="(?:traceId|key":"[\w.]*(?:conversation|session)\.?[iI]d","value":\{"stringValue)":")[^"]{0,8}/g;

/** A recording's spans, each as an OTLP line that is cut where the ids of its copies differ. */
function templatesOf(file: string): string[][] {
  const lines: string[] = [];
  for (const line of readFileSync(file, "utf8").trim().split("\n")) {
    for (const { resource, scopeSpans } of JSON.parse(line).resourceSpans) {
      for (const { scope, spans } of scopeSpans) {
        for (const span of spans)
          lines.push(JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ scope, spans: [span] }] }] }));
      }
    }
  }
  // Call ids differ between real conversations too.
  return lines.map((line) =>
    `${line}\n`
      .replace(VARYING, MARK)
      .replaceAll(/\bcall_(?=\d)/g, `call_${MARK}`)
      .split(MARK),
  );
}

/**
 * Writes about `bytes` of copies of the recordings, each with ids of its own. Every copy's first span comes before any
 * copy's second, and so on, so a conversation is spread over the whole file. Returns the number of copies of each.
 */
export function generate(path: string, recordings: readonly string[], bytes: number): number {
  const all = recordings.map(templatesOf);
  const idOf = (recording: number, copy: number): string =>
    // An odd factor shuffles the ids and keeps them distinct.
    (Math.imul(copy * all.length + recording + 1, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0");
  const copies = Math.ceil(bytes / all.flat().reduce((sum, line) => sum + Buffer.byteLength(line.join(idOf(0, 0))), 0));
  const lines = all.flatMap((spans, recording) =>
    spans.map((line, at) => ({ line, recording, at: at / spans.length })),
  );
  const file = openSync(path, "w");
  for (const { line, recording } of lines.sort((a, b) => a.at - b.at)) {
    for (let from = 0; from < copies; from += 500) {
      const length = Math.min(500, copies - from);
      writeFileSync(file, Array.from({ length }, (_, at) => line.join(idOf(recording, from + at))).join(""));
    }
  }
  closeSync(file);
  return copies;
}
