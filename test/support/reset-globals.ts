import { context, diag, metrics, propagation, trace } from "@opentelemetry/api";
import { afterAll, vi } from "vitest";

// The files of `npm test` share a process, so none may leave a global provider, a spy or a fake clock to the next.
afterAll(() => {
  for (const api of [context, diag, metrics, propagation, trace]) api.disable();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.useRealTimers();
});
