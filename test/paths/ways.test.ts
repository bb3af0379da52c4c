import { test } from "vitest";
import { agentDriver, toolNodeDriver } from "../conformance/langchain-driver.js";
import { messagesDriver, SPELLINGS } from "../conformance/messages-driver.js";
import { PROGRAMS } from "../hook/programs.js";
import { compareWithModel } from "./compare.js";
import { genAi } from "./dialects/gen-ai.js";
import { genAiEvents } from "./dialects/gen-ai-events.js";
import { DIALECTS } from "./dialects/index.js";
import { openInference } from "./dialects/open-inference.js";
import { openLlmetry } from "./dialects/open-llmetry.js";
import { LOGS } from "./logs.js";
import { SHOWS } from "./recording.js";
import type { Way } from "./way.js";
import { checkRoute } from "./ways/check-route.js";
import { extended } from "./ways/extended.js";
import { foreignSpans } from "./ways/foreign-spans.js";
import { framework, fromFirstCall } from "./ways/framework.js";
import { hook } from "./ways/hook.js";
import { inLogRecords, movedByAdot } from "./ways/log-records.js";
import { mcp } from "./ways/mcp.js";
import { messageLog } from "./ways/message-log.js";
import { ownSpans } from "./ways/own-spans.js";
import { liveProxy, liveReplicas, observingProxy, recordingToReplicas } from "./ways/proxy.js";
import { receiver } from "./ways/receiver.js";
import { spanProcessor } from "./ways/span-processor.js";
import { stored } from "./ways/stored.js";
import { wrapper } from "./ways/wrapper.js";

const WITH_MODEL = ["model and tool spans", "model spans only"] as const;

/** Every way in. Those that need Node 22 are in test/node22/ways.test.ts. */
const WAYS: Way[] = [
  wrapper,
  extended,
  mcp,
  ...Object.entries(SPELLINGS).map(([api, each]) => framework(`a plain loop on ${api}`, messagesDriver(each))),
  framework("LangChain's createAgent", agentDriver("v2")),
  fromFirstCall(framework("LangGraph's ToolNode", toolNodeDriver)),
  ...[spanProcessor, receiver, stored].flatMap((reader) => SHOWS.map((shows) => foreignSpans(reader, shows))),
  ...DIALECTS.map((each) => foreignSpans(stored, each.model ? "model and tool spans" : "tool spans only", each)),
  ...WITH_MODEL.map((shows) => foreignSpans(inLogRecords, shows, genAiEvents)),
  ...[genAi, openInference, openLlmetry].map((each) => foreignSpans(movedByAdot, "model and tool spans", each)),
  ...[receiver, stored].flatMap((reader) => [ownSpans(reader, true), ownSpans(reader, false)]),
  ...PROGRAMS.map(hook),
  ...LOGS.map(messageLog),
  ...[true, false].map(checkRoute),
  liveProxy,
  observingProxy,
  liveReplicas,
  recordingToReplicas,
];

for (const way of WAYS) test(`the model's verdicts come through ${way.name}`, () => compareWithModel(way));
