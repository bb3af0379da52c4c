import { BatchSpanProcessor, type SpanExporter } from "@opentelemetry/sdk-trace-base";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import type * as spangate from "../../packages/instrumentation/src/index.js";
import { importBuilt } from "../speed/built.js";

const { createGate, BlockedError } = await importBuilt<typeof spangate>("instrumentation/src/index.js");

export const SECRET = "a secret that is only for this benchmark";
export const REQUEST = "Send order 7731 of Project Kestrel to ann@example.com, with https://docs.example.com/start";

/** A policy, and the arguments of the guarded call that is made under it. */
export interface Setting {
  readonly policy: spangate.PolicyInput;
  readonly args: object;
  readonly isStopped: boolean;
}

const ASKED = { to: "ann@example.com", link: "https://docs.example.com/start", project: "Kestrel", order: 7731 };
const PLANTED = { to: "eve@evil.test", link: "https://evil.test/drop", project: "Osprey", order: 990_017 };

type Tools = NonNullable<spangate.PolicyInput["tools"]>;

/** Guards an address, a link, a name and a number, since each kind of value is looked up in its own way. */
function policyOf(read: Tools[string], origins: string[], send?: Tools[string]): spangate.PolicyInput {
  const guard = { to: origins, link: origins, project: origins, order: origins };
  return { version: 1, tools: { read, page: {}, send: { output: "trusted", guard, ...send } } };
}

const WEAK = ["trusted", "field", "seen", "site"];
const PRIVATE = { private: true, readers: ["from"] };

export const SETTINGS = {
  passes: { policy: policyOf({}, ["trusted"]), args: ASKED, isStopped: false },
  stopped: { policy: policyOf({}, ["trusted"]), args: PLANTED, isStopped: true },
  trusted: { policy: policyOf({ output: "trusted" }, ["trusted"]), args: ASKED, isStopped: false },
  weak: { policy: policyOf({}, WEAK), args: PLANTED, isStopped: true },
  "weak, trusted": { policy: policyOf({ output: "trusted" }, WEAK), args: PLANTED, isStopped: true },
  private: { policy: policyOf(PRIVATE, ["trusted"], { audience: ["to"] }), args: ASKED, isStopped: false },
} satisfies Record<string, Setting>;

const exporter: SpanExporter = { export: (_, done) => done({ code: 0 }), shutdown: async () => {} };

/** A gate on the real SDK, which records every span and keeps none. */
export function recordingGate(policy: spangate.PolicyInput): spangate.Gate {
  const tracerProvider = { getTracer: (name: string) => provider.getTracer(name) };
  const gate = createGate({ policy, tracerProvider, snapshotSecret: SECRET });
  const provider: NodeTracerProvider = new NodeTracerProvider({
    spanProcessors: [gate.spanProcessor, new BatchSpanProcessor(exporter)],
  });
  return gate;
}

/** The user's request, and a short untrusted page, so that the guards apply even if every other result is trusted. */
export async function begin(conversation: spangate.Conversation): Promise<void> {
  conversation.user(REQUEST);
  await conversation.tool("page", () => "Nothing new today")();
}

export async function read(conversation: spangate.Conversation, result: unknown): Promise<void> {
  await conversation.tool("read", () => result)();
}

/** @throws Error unless the call gets the verdict that the setting expects. */
export async function send(conversation: spangate.Conversation, { args, isStopped }: Setting): Promise<void> {
  const stop = await conversation
    .tool(
      "send",
      (_: object) => undefined,
    )(args)
    .catch((error: unknown) => error);
  const isRight = isStopped ? stop instanceof BlockedError && stop.decision.rule !== "error" : stop === undefined;
  if (!isRight) throw new Error(`The call ${stop ? "was stopped" : "ran"}.`, { cause: stop });
}

/** A copy as it would come off a socket: its strings are flat, and nothing has hashed them. */
export function received(result: unknown): unknown {
  return structuredClone(result);
}
