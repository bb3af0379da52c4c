import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { Receiver } from "../../packages/server/src/receiver/receiver.js";

/** The verdicts, sorted, that a receiver counts when it starts on a copy of a store. */
export async function verdictsOnStore(store: string, { policy, plans = undefined, keepsCounted }): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), "spangate-samples-"));
  cpSync(store, folder, { recursive: true });
  if (!keepsCounted) rmSync(join(folder, ".counted"));
  const verdicts: string[] = [];
  const onWarning = vi.fn();
  const receiver = new Receiver({
    policy,
    plans,
    token: undefined,
    conversationKeys: [],
    idleMillis: 20,
    timeoutMillis: 1000,
    maxBodyBytes: 2 ** 20,
    maxHeldBytes: 2 ** 24,
    store: { folder, maxBytes: 2 ** 24, retentionMillis: Number.POSITIVE_INFINITY },
    metrics: async () => "",
    onDecision: ({ verdict }) => verdicts.push(verdict),
    onCoverage() {},
    onCount() {},
    onRefusal() {},
    onWarning,
  });
  onTestFinished(() => receiver.close().finally(() => rmSync(folder, { recursive: true })));
  await receiver.start("127.0.0.1", 0);
  expect(receiver.open).toBeGreaterThan(0);
  await vi.waitFor(() => expect(receiver.open).toBe(0), 60_000);
  expect(onWarning).not.toHaveBeenCalled();
  return verdicts.sort();
}
