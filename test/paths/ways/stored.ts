import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Replayer, readConversations } from "../../../packages/analysis/src/public.js";
import { compilePlan } from "../../../packages/core/src/index.js";
import { compiled } from "../../model/script.js";
import type { Chat } from "../chat.js";
import { otlpOf, type SpanReader } from "../recording.js";
import type { Judged } from "../way.js";

/** What `spangate replay` says of a file with this content. */
export async function replayFile({ policy, plan }: Chat, content: string | Uint8Array): Promise<Judged[]> {
  const replayer = new Replayer({ policy: compiled(policy), plans: plan && [compilePlan(plan)] });
  const folder = mkdtempSync(join(tmpdir(), "spangate-"));
  const judged: Judged[] = [];
  try {
    writeFileSync(join(folder, "stored.json"), content);
    for await (const conversation of readConversations({ inputs: [folder] })) {
      const { lines } = replayer.replay(conversation);
      const calls = conversation.steps.filter(({ kind }) => kind === "call");
      // An allowed call of a tool that isn't sensitive gets no line.
      for (const [at, { tool }] of calls.entries())
        judged.push(lines.find(({ call }) => call === at) ?? { tool, verdict: "allow" });
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return judged;
}

export const stored: SpanReader = {
  name: "stored traces",
  judge: async (chat, record) => replayFile(chat, await otlpOf(record)),
};
