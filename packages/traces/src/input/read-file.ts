import { countOf } from "../../../core/src/index.js";
import { type Found, readObject } from "../formats/read-object.js";
import type { Bytes } from "./bytes.js";
import { fileItems } from "./file-items.js";
import type { InputWarnings } from "./input-warnings.js";

/** Problems that are held back while nothing in a file has been understood. */
const HELD = 1_000;

/** The spans and conversations in one file, a batch at a time. A file with none gets one warning, not one a line. */
export async function* readFile(file: string, bytes: Bytes, warnings: InputWarnings): AsyncIterable<Found> {
  const held: { cause: string; line: number | undefined; prose: boolean }[] = [];
  let problems = 0;
  let understood = false;
  let objects = 0;
  let line: number | undefined;
  let amongLogs = false;
  let logLines = 0;
  const report = (cause: string, at: number | undefined, prose: boolean): void => {
    if (prose && amongLogs) logLines++;
    else warnings.add(cause, { file, line: at });
  };
  const skip = (cause: string, prose = false): void => {
    if (understood) report(cause, line, prose);
    else if (problems++ < HELD) held.push({ cause, line, prose });
  };
  const expectLogs = (): void => {
    amongLogs = true;
  };

  for await (const items of fileItems(bytes)) {
    for (const item of items) {
      line = item.line;
      if ("cause" in item) {
        skip(item.cause, item.prose);
        continue;
      }
      objects++;
      const found = readObject(item.value, { file, skip, expectLogs });
      if (found.length === 0) continue;
      if (!understood) {
        understood = true;
        for (const problem of held) report(problem.cause, problem.line, problem.prose);
        if (problems > HELD)
          warnings.add(`${countOf(problems - HELD, "more problem")} before this line`, { file, line });
      }
      yield found;
    }
  }
  if (logLines > 0)
    warnings.add(`passed over ${countOf(logLines, "line")} of other output between the spans`, { file });
  if (understood) return;
  const [first] = held;
  if (!first) warnings.add(objects > 0 ? "it holds no spans" : "it is empty", { file });
  else
    warnings.add(first.cause + (problems > 1 ? "; nothing else in the file could be read" : ""), {
      file,
      line: first.line,
    });
}
