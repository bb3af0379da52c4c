import { countOf } from "../../../core/src/index.js";
import { type Found, ObjectReader } from "../formats/object-reader.js";
import type { Bytes } from "./bytes.js";
import { fileItems } from "./file-items.js";
import type { InputWarnings } from "./input-warnings.js";
import { readAhead, type SliceReaders } from "./read-ahead.js";

/** Problems wait until something in the file is understood, since a file of another kind gets only one warning. */
const HELD = 1_000;

interface Problem {
  readonly cause: string;
  readonly line: number | undefined;
  readonly prose: boolean;
}

/**
 * The spans and conversations in one file, a batch at a time. A file with none gets one warning, not one a line. The
 * spans that `readers` take aren't among them.
 */
export async function* readFile(
  file: string,
  bytes: Bytes,
  warnings: InputWarnings,
  readers?: SliceReaders,
): AsyncIterable<Found> {
  const held: Problem[] = [];
  let problems = 0;
  let understood = false;
  let objects = 0;
  let line: number | undefined;
  let problemLine: number | undefined;
  let amongLogs = false;
  let logLines = 0;
  let seems: string | undefined;
  const report = (problem: Problem): void => {
    if (problem.prose && amongLogs) logLines++;
    else warnings.add(problem.cause, { file, line: problem.line });
  };
  const skip = (cause: string, prose = false): void => {
    problemLine = line;
    if (understood) report({ cause, line, prose });
    else if (problems++ < HELD) held.push({ cause, line, prose });
  };
  const understand = (): void => {
    if (understood) return;
    understood = true;
    for (const problem of held) report(problem);
    if (problems > HELD) warnings.add(`${countOf(problems - HELD, "more problem")} before this line`, { file, line });
  };
  const expectLogs = (): void => {
    amongLogs = true;
  };
  const said = new Set<string>();
  const skipOnce = (cause: string): void => {
    if (!said.has(cause)) skip(cause);
    said.add(cause);
  };
  let contents = "it holds no spans or messages";
  const holds = (what: string): void => {
    contents = what;
  };
  const reader = new ObjectReader({ file, skip, skipOnce, expectLogs, holds });

  async function* batches(): AsyncIterable<Found> {
    for await (const items of fileItems(bytes, readers && ((all) => readAhead(all, file, readers)))) {
      for (const item of items) {
        line = item.line;
        if ("seems" in item) seems = item.seems;
        else if ("readAhead" in item) {
          if (item.readAhead.amongLogs) expectLogs();
          understand();
        } else if ("cause" in item) {
          skip(item.cause, item.prose);
          reader.markGap();
        } else if ("value" in item) {
          objects++;
          yield reader.read(item.value);
        } else if ("values" in item) {
          objects++;
          for (const value of item.values) yield reader.read(value);
        }
        // A bracket on a broken line may come from inside a message, and then it starts no new conversation.
        else yield reader.end(line === problemLine);
      }
    }
    yield reader.end();
  }

  for await (const found of batches()) {
    if (found.length === 0) continue;
    understand();
    yield found;
  }
  if (logLines > 0)
    warnings.add(`passed over ${countOf(logLines, "line")} of other output between the spans`, { file });
  if (understood) return;
  const [first] = held;
  const others = problems > 1 ? "; nothing else in the file could be read" : "";
  if (seems) warnings.add(seems, { file });
  else if (first) warnings.add(first.cause + others, { file, line: first.line });
  else warnings.add(objects > 0 ? contents : "it is empty", { file });
}
