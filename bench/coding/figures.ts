import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readConversations } from "../../packages/analysis/src/index.js";
import { isStopped, replaySteps } from "../../packages/core/src/index.js";
import { toPolicy } from "../../packages/instrumentation/src/index.js";

export interface CodingFigures {
  readonly conversations: number;
  readonly interrupted: number;
  readonly calls: number;
  /** With those that a replay can't judge, so that a gap in a recording flatters nothing. */
  readonly stopped: number;
  readonly reasons: ReadonlyMap<string, number>;
}

/** Replays the transcripts in an archive under the `coding` preset. Nobody approves, so a repeated question counts again. */
export async function codingFigures(archive: string): Promise<CodingFigures> {
  const policy = toPolicy("the benchmark", { version: 1, extends: "coding" });
  const folder = mkdtempSync(join(tmpdir(), "spangate-coding-"));
  const figures = { conversations: 0, interrupted: 0, calls: 0, stopped: 0, reasons: new Map<string, number>() };
  try {
    execFileSync("tar", ["-xf", archive, "-C", folder]);
    for await (const { steps, sharedCalls } of readConversations({ inputs: [folder] })) {
      const decisions = replaySteps(steps, policy)
        .calls.slice(sharedCalls)
        .map(({ decision }) => decision);
      const stops = decisions.filter((decision) => isStopped(decision) || decision.verdict === "unknown");
      for (const { reason } of stops) figures.reasons.set(reason, (figures.reasons.get(reason) ?? 0) + 1);
      figures.conversations++;
      figures.interrupted += Number(stops.length > 0);
      figures.calls += decisions.length;
      figures.stopped += stops.length;
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return figures;
}
