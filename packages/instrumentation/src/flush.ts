import { report } from "./diagnostics/shielded.js";

/** An exporter that hangs must not hold up the host's response for longer than this. */
const FLUSH_TIMEOUT_MILLIS = 10_000;

/** The API declares neither method: the SDK's providers flush, and the global tracer provider is a proxy for one. */
interface Provider {
  forceFlush?(): Promise<void>;
  getDelegate?(): Provider;
}

export async function flushProviders(providers: readonly (() => object)[]): Promise<void> {
  const flushes = providers.map(async (get) => {
    try {
      const provider: Provider = get();
      await (provider.getDelegate?.() ?? provider).forceFlush?.();
    } catch (error) {
      report("flushing failed", error);
    }
  });
  let timer: NodeJS.Timeout | undefined;
  const timedOut = new Promise((resolve) => {
    timer = setTimeout(resolve, FLUSH_TIMEOUT_MILLIS);
  });
  await Promise.race([Promise.all(flushes), timedOut]);
  clearTimeout(timer);
}
