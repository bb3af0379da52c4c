import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { splitPolicy } from "../../model/split-policy.js";
import { liveGate } from "../live.js";
import type { Way } from "../way.js";
import { wrappedTools } from "./wrapper.js";

export const extended: Way<Iterator<number>> = {
  name: "a policy that extends other files",
  enforces: true,
  variants: fc.infiniteStream(fc.nat(5)),
  async judge(chat, picks) {
    const folder = mkdtempSync(join(tmpdir(), "spangate-"));
    try {
      for (const [name, document] of Object.entries(splitPolicy(chat.policy, picks)))
        writeFileSync(join(folder, name), JSON.stringify(document));
      return await liveGate(chat, { policy: join(folder, "policy.json") }).run(wrappedTools(chat));
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
};
