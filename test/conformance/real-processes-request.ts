// One request of a LangChain conversation, as a process of its own. All that it knows of earlier ones is in a folder.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { Command, MemorySaver } from "@langchain/langgraph";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { createAgent } from "langchain";
import { spangateMiddleware } from "../../packages/adapters/src/langchain/index.js";
import { SECRET, tracedGate } from "../support/traced-gate.js";
import { ScriptedModel, toolNodeDriver, toTool } from "./langchain-driver.js";
import { world } from "./scenario.js";

const { folder, policy, user, approved, turns } = JSON.parse(process.argv[2]);
const [snapshotFile, stateFile] = [join(folder, "snapshot"), join(folder, "state")];
const continued = existsSync(stateFile);

const { gate, decisions, spans } = tracedGate({ policy, snapshotSecret: SECRET });
const { tools, ran } = world(toolNodeDriver);
const checkpointer = Object.assign(new MemorySaver(), continued ? deserialize(readFileSync(stateFile)) : {});
const agent = createAgent({
  model: new ScriptedModel(turns),
  tools: tools.map(toTool),
  checkpointer,
  middleware: [spangateMiddleware(gate)],
});

const resume = continued ? readFileSync(snapshotFile, "utf8") : undefined;
const report = await gate.conversation({ id: "c1", resume, continued }, async (conversation) => {
  const input = approved ? new Command({ resume: { approved } }) : { messages: [{ role: "user", content: user }] };
  const { __interrupt__: interrupts = [] } = await agent.invoke(input, { configurable: { thread_id: "t" } });
  writeFileSync(snapshotFile, conversation.snapshot());
  return { lost: conversation.lost, asked: interrupts.flatMap(({ value }) => value.calls.map(({ id }) => id)) };
});
writeFileSync(stateFile, serialize({ storage: checkpointer.storage, writes: checkpointer.writes }));
appendFileSync(join(folder, "spans.jsonl"), `${Buffer.from(JsonTraceSerializer.serializeRequest(spans()))}\n`);
console.log(JSON.stringify({ ...report, ran, decisions }));
