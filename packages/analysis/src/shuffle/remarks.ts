import { countOf } from "../count-of.js";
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
    } else if ("tally" in remark) {
      const [what, count] = remark.tally;
      if (what === "structuredOutputs" || what === "repeatedRecordings") this.#leftOut[what] += count;
      else this.#leftOut.add(what, count);
    }
  }

  warnings(): string[] {
    return this.#leftOut.warnings();
  }

  whyEmpty(): string {
    const cause =
      this.#leftOut.cause() ??
      "they belong to requests that spangate recorded, and its own spans are missing; export those too";
    return `no conversation can be rebuilt from the input's ${countOf(this.spans, "span")}: ${cause}`;
  }
}
