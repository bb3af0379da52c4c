import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../support/cli.js";
import { serve } from "../support/serve-process.js";
import { toolSpan } from "../support/serve-spans.js";

const { folder } = scratchFolder();

it("outlives many large requests at once under a heap cap, by counting their small objects", async () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=256" };
  const { send, metric } = await serve(["--max-held", "32", "--store", join(folder, "crowded")], { env });
  const events = Array(200_000).fill({});
  const answers = await Promise.all(
    Array.from({ length: 12 }, (_, at) => send([{ ...toolSpan(`c${at}`, "t"), events }])),
  );
  expect(answers.map(({ status }) => status)).toEqual(Array(12).fill(200));
  expect(await metric(/^spangate_decisions_total/)).toBe(12);
});
