import { InputError } from "../input/input-error.js";
import type { InputWarnings } from "../input/input-warnings.js";
import type { SpanGrouper } from "./span-grouper.js";

/** What is known of the spans once they are grouped. */
export type Grouped = Pick<SpanGrouper, "spans" | "firstFile" | "warnings" | "whyEmpty">;

export function nothingRead(grouped: Grouped, warnings: InputWarnings, firstInput?: string): InputError {
  if (grouped.spans > 0) return new InputError(grouped.whyEmpty(), { file: grouped.firstFile });
  return warnings.asError() ?? new InputError("there is no file to read", { file: firstInput });
}
