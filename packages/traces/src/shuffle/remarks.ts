import { LeftOut } from "../foreign-spans/left-out.js";
import type { Streams } from "./records.js";

/** What `SpanGrouper` says about its spans, from a shuffle's remarks in their order. */
export class Remarks {
  readonly #leftOut = new LeftOut();
  spans = 0;
  firstFile: string | undefined;

  add(remark: Streams["remark"]): void {
    if ("spans" in remark) {
      this.spans += remark.spans;
      this.firstFile ??= remark.file;
    } else if ("tally" in remark) this.#leftOut.add(remark.tally);
  }

  warnings(): string[] {
    return this.#leftOut.warnings();
  }

  whyEmpty(): string {
    return this.#leftOut.whyEmpty(this.spans);
  }
}
