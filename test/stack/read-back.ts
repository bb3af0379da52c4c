import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { readConversations, type StoredConversation } from "../../packages/analysis/src/index.js";
import { InputWarnings } from "../../packages/traces/src/input/input-warnings.js";
import { isUrl, readRemote } from "../../packages/traces/src/remote/read-remote.js";
import type { Span } from "../../packages/traces/src/spans/span.js";
import { spansIn } from "../support/spans-in.js";

/** Tries `check` until it holds, since spans and metrics arrive in their own time. */
export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 60_000, interval: 500 });
}

/** The spans in a file, a folder or Jaeger, with their repeats. */
export async function spansAt(input: string): Promise<Span[]> {
  const spans: Span[] = [];
  if (isUrl(input)) {
    for await (const batch of readRemote(input, {}, { warnings: new InputWarnings(), onRead() {} }))
      spans.push(...batch);
  } else if (statSync(input).isDirectory()) {
    for (const name of readdirSync(input).filter((name) => !name.startsWith(".")))
      spans.push(...(await spansAt(join(input, name))));
  } else {
    spans.push(...(await spansIn(readFileSync(input))).spans);
  }
  return spans;
}

export async function conversationsAt(input: string): Promise<StoredConversation[]> {
  const conversations = [];
  for await (const conversation of readConversations({ inputs: [input] })) conversations.push(conversation);
  return conversations;
}
