import { loadPlans, loadPolicy } from "../../../instrumentation/src/index.js";
import { CheckRoute, Receiver } from "../../../server/src/index.js";
import { startTelemetry } from "../telemetry/start-telemetry.js";
import { print, printWarnings } from "../terminal/output.js";
import { isOnLoopback, MIB, untilSignal } from "./lifetime.js";
import { ServeMetrics } from "./serve-metrics.js";
import { FLUSH_MILLIS, serverGates } from "./server-gates.js";
import { readToken } from "./token.js";
import { verdictOutputs } from "./verdict-outputs.js";

export interface ServeFlags {
  readonly policy?: string;
  readonly plan?: string;
  readonly host: string;
  readonly port: number;
  readonly tokenFile?: string;
  readonly idle: number;
  readonly conversationKey?: readonly string[];
  readonly store?: string;
  readonly storeSize: number;
  readonly retention: number;
  readonly maxBody: number;
  readonly maxHeld: number;
  readonly timeout: number;
}

const DAY_MILLIS = 86_400_000;

/** Runs the receiver until SIGTERM or SIGINT. */
export async function runServe(flags: ServeFlags): Promise<void> {
  const policy = flags.policy === undefined ? undefined : loadPolicy(flags.policy);
  const token = readToken(flags.tokenFile);
  const metrics = new ServeMetrics(policy);
  const plans = flags.plan === undefined ? undefined : loadPlans(flags.plan);
  const telemetry = startTelemetry((message) => printWarnings([message]));
  const limits = { timeoutMillis: Math.round(flags.timeout * 1000), maxBodyBytes: Math.round(flags.maxBody * MIB) };
  const receiver = new Receiver({
    ...limits,
    policy,
    plans,
    check: policy && new CheckRoute(serverGates({ policy, plans }, metrics.meter, telemetry), limits),
    token,
    conversationKeys: flags.conversationKey ?? [],
    idleMillis: flags.idle * 1000,
    maxHeldBytes: flags.maxHeld * MIB,
    store:
      flags.store === undefined
        ? undefined
        : { folder: flags.store, maxBytes: flags.storeSize * MIB, retentionMillis: flags.retention * DAY_MILLIS },
    metrics: () => metrics.text(),
    onDecision: verdictOutputs(metrics, telemetry),
    onCoverage: (conversation) => metrics.seen(conversation),
    onCount: (counter, count) => metrics.count(counter, count),
    onRefusal: (status) => metrics.refused(status),
    onWarning: (message) => printWarnings([message]),
  });
  metrics.watch(receiver);
  const url = await receiver.start(flags.host, flags.port);
  const stopped = untilSignal();
  if (!policy) printWarnings(["with no --policy, verdicts are those recorded, else those of the draft of `init`"]);
  if (policy?.answerLinks) printWarnings(["serve doesn't judge the links of answers; `spangate replay` does"]);
  if (token === undefined && !isOnLoopback(url))
    printWarnings([
      "anyone who can reach this port can send spans, check calls and read the metrics; set SPANGATE_TOKEN",
    ]);
  await print(`listening on ${url}\n`);
  await stopped;
  await receiver.close();
  await telemetry.shutdown(FLUSH_MILLIS);
  if (flags.store === undefined && receiver.open > 0)
    printWarnings([`conversations left unjudged: ${receiver.open}; with --store the next start would judge them`]);
}
