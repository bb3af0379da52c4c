import * as sdk from "@openai/agents";
import { checkVersion } from "../supported-version.js";

let installed: string | undefined;

export function checkSdkVersion(): void {
  installed ??= loadedVersion();
  checkVersion("openai-agents", "@openai/agents", installed, "0.20.0");
}

/**
 * The SDK exports no version, and a bundled app has no package.json to read. But its model names the version in a
 * request's User-Agent header, so it is given a stand-in client, which reads the header and sends nothing.
 */
function loadedVersion(): string | undefined {
  let userAgent: unknown;
  const create = (_body: unknown, { headers }: { headers: Record<string, unknown> }): never => {
    userAgent = Object.entries(headers).find(([name]) => name.toLowerCase() === "user-agent")?.[1];
    throw new Error("This request is not meant to be sent.");
  };
  const request: sdk.ModelRequest = {
    input: [],
    modelSettings: {},
    tools: [],
    handoffs: [],
    outputType: "text",
    tracing: false,
  };
  try {
    const model = new sdk.OpenAIResponsesModel({ responses: { create } } as never, "none");
    const events = model.getStreamedResponse(request)[Symbol.asyncIterator]();
    // The model calls its client before it first waits, so the header is known when this returns.
    events.next().catch(() => {});
  } catch {
    return undefined;
  }
  return /\d+\.\d+\.\d+\S*/.exec(String(userAgent))?.[0];
}
