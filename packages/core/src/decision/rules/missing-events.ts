import type { Evidence } from "../evidence.js";
import { type Ruling, unknown } from "../ruling.js";

/** After a gap in the recording, no call can be shown to be safe. */
export function missingEventsRule({ unseen }: Evidence): Ruling | undefined {
  return unseen.events ? unknown("earlier events are missing from the recording") : undefined;
}
