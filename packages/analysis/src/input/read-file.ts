import type { Json } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { countOf } from "../count-of.js";
import { FormatError, isObject, type ReadContext } from "../formats/format.js";
import { FORMATS } from "../formats/formats.js";
import type { Span } from "../spans/span.js";
import type { Bytes } from "./bytes.js";
import type { InputWarnings } from "./input-warnings.js";
import { jsonItems } from "./json-items.js";

export type Found = readonly (Span | StoredConversation)[];

/** Problems that are held back while nothing in a file has been understood. */
const HELD = 1_000;

/** The spans and conversations in one file, a batch at a time. A file with none gets one warning, not one a line. */
export async function* readFile(file: string, bytes: Bytes, warnings: InputWarnings): AsyncIterable<Found> {
  const held: { cause: string; line: number | undefined }[] = [];
  let problems = 0;
  let understood = false;
  let objects = 0;
  let line: number | undefined;
  const skip = (cause: string): void => {
    if (understood) warnings.add(cause, { file, line });
    else if (problems++ < HELD) held.push({ cause, line });
  };

  for await (const items of jsonItems(bytes)) {
    for (const item of items) {
      line = item.line;
      if ("cause" in item) {
        skip(item.cause);
        continue;
      }
      objects++;
      const found = readObject(item.value, { file, skip });
      if (found.length === 0) continue;
      if (!understood) {
        understood = true;
        for (const problem of held) warnings.add(problem.cause, { file, line: problem.line });
        if (problems > HELD)
          warnings.add(`${countOf(problems - HELD, "more problem")} before this line`, { file, line });
      }
      yield found;
    }
  }
  if (understood) return;
  const [first] = held;
  if (!first) warnings.add(objects > 0 ? "it holds no spans" : "it is empty", { file });
  else
    warnings.add(first.cause + (problems > 1 ? "; nothing else in the file could be read" : ""), {
      file,
      line: first.line,
    });
}

function readObject(value: Json, context: ReadContext): Found {
  try {
    const format = isObject(value) ? FORMATS.find(({ matches }) => matches(value)) : undefined;
    if (format && isObject(value)) return format.read(value, context);
    context.skip(unknownFormat(value));
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    context.skip(error.message);
  }
  return [];
}

function unknownFormat(value: Json): string {
  const keys = Object.keys(value ?? {});
  const shown = keys.slice(0, 4).map((key) => JSON.stringify(key.slice(0, 40)));
  const found =
    keys.length === 0 ? "an empty object" : `an object with ${shown.join(", ")}${keys.length > 4 ? " and more" : ""}`;
  return `not a known format: expected ${FORMATS.map(({ name }) => name).join(" or ")}, and found ${found}`;
}
