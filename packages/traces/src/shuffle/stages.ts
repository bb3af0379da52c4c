import { assembleGroups, judgeStrays } from "./assemble-groups.js";
import { assembleOwn, numberRuns } from "./direct-stages.js";
import { followLinks, matchCalls, placeParts } from "./link-parts.js";
import type { Deliver, Sink, Stream } from "./records.js";
import { splitTraces } from "./split-traces.js";

/** A step from records to records. It needs one key's records together and nothing else, so it can run anywhere. */
export interface Stage {
  readonly name: string;
  /** It uses these streams up, and runs for as long as the first has records. */
  readonly reads: readonly [Stream, ...Stream[]];
  readonly run: (sortedLines: Iterable<string>, sink: Sink, deliver: Deliver) => void;
}

/** They lead to conversations, which they deliver, and to the stream `remark`. */
export const STAGES: readonly Stage[] = [
  { name: "runs", reads: ["run"], run: numberRuns },
  { name: "own", reads: ["own"], run: assembleOwn },
  { name: "traces", reads: ["trace"], run: splitTraces },
  { name: "calls", reads: ["sought", "made"], run: matchCalls },
  { name: "links", reads: ["news", "link"], run: followLinks },
  { name: "place", reads: ["unplaced", "link"], run: placeParts },
  { name: "groups", reads: ["group"], run: assembleGroups },
  { name: "strays", reads: ["stray"], run: judgeStrays },
];
