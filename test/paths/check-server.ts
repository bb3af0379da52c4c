import { serverGates } from "../../packages/cli/src/serve/server-gates.js";
import { PrometheusPage } from "../../packages/cli/src/telemetry/prometheus-page.js";
import type { GateOptions } from "../../packages/instrumentation/src/index.js";
import { CheckRoute, Receiver } from "../../packages/server/src/index.js";
import type { ApiName } from "./provider-chat.js";

const LIMITS = { timeoutMillis: 60_000, maxBodyBytes: 2 ** 24 };

/** The server of `spangate serve` in this process, for its check route alone. The caller closes it. */
export async function openCheckRoute(options: GateOptions) {
  const telemetry = { service: "agent", underCaller: (_, work) => work() };
  const gates = { ...serverGates(options, new PrometheusPage().meter, telemetry), onStop() {} };
  const server = new Receiver({
    ...LIMITS,
    check: new CheckRoute(gates, LIMITS),
    conversationKeys: [],
    idleMillis: 60_000,
    maxHeldBytes: 2 ** 28,
    onCount() {},
    onRefusal() {},
    onWarning: console.warn,
  });
  const url = await server.start("127.0.0.1", 0);
  /** The decisions on the calls of the body's last answer. */
  async function check(body: object, headers: Record<string, string> = {}) {
    const reply = await fetch(`${url}/v1/check`, { method: "POST", headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`The check route answered ${reply.status}: ${await reply.text()}`);
    return (await reply.json()).decisions;
  }
  return { check, close: () => server.close() };
}

/** The body of a check, with the system prompt where the API has it. */
export function checkBodyOf(api: ApiName, system: string | undefined, messages: readonly object[]): object {
  if (api === "Anthropic") return { system, messages };
  if (api === "OpenAI Responses") return { instructions: system, messages };
  return { messages: system ? [{ role: "system", content: system }, ...messages] : messages };
}
