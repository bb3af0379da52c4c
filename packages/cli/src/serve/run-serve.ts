import { type BodyLimits, CheckRoute, Receiver } from "../../../server/src/index.js";
import { MIB } from "../commands/flag-values.js";
import { loadRules, type RuleFiles, type Rules } from "../commands/rule-files.js";
import { startTelemetry } from "../telemetry/start-telemetry.js";
import { outliveOutput, print, printWarnings } from "../terminal/output.js";
import { isOnLoopback } from "./loopback.js";
import { reloadOnHangup } from "./reload.js";
import { ServeMetrics } from "./serve-metrics.js";
import { FLUSH_MILLIS, serverGates } from "./server-gates.js";
import { exitDespiteUnreadLines } from "./stop-lines.js";
import { readToken } from "./token.js";
import { untilSignal } from "./until-signal.js";
import { verdictOutputs } from "./verdict-outputs.js";

export interface ServeFlags extends RuleFiles {
  readonly host: string;
  readonly port: number;
  readonly tokenFile?: string;
  readonly idle: number;
  readonly conversationKey?: readonly string[];
  readonly store?: string;
  readonly storeSize: number;
  readonly retention: number;
  readonly maxBody?: number;
  readonly maxHeld: number;
  readonly timeout: number;
}

const DAY_MILLIS = 86_400_000;
/** What the OTLP specification recommends. */
const EXPORT_MIB = 64;
/** Lower, because a request to /v1/check is parsed on the event loop. It is still more than a model's context holds. */
const CHECK_MIB = 20;

/** Runs the receiver until SIGTERM or SIGINT. SIGHUP reloads its policy and plans. */
export async function runServe(flags: ServeFlags): Promise<void> {
  const { policy, plans } = loadRules(flags);
  const token = readToken(flags.tokenFile);
  const metrics = new ServeMetrics(policy);
  const telemetry = startTelemetry((message) => printWarnings([message]));
  const limitsUpTo = (mib: number): BodyLimits => ({
    timeoutMillis: Math.round(flags.timeout * 1000),
    maxBodyBytes: Math.round((flags.maxBody ?? mib) * MIB),
  });
  const gates = policy && serverGates({ policy, plans }, metrics.meter, telemetry);
  const receiver = new Receiver({
    ...limitsUpTo(EXPORT_MIB),
    policy,
    plans,
    check: gates && new CheckRoute(gates, limitsUpTo(CHECK_MIB)),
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
  const apply = (rules: Rules): void => {
    receiver.setRules(rules);
    gates?.setRules(rules);
    metrics.reloaded(rules.policy);
    warnAbout(rules);
  };
  reloadOnHangup(flags, apply, () => metrics.reloadFailed());
  const url = await receiver.start(flags.host, flags.port);
  const stopped = untilSignal();
  warnAbout({ policy, plans });
  if (token === undefined && !isOnLoopback(url))
    printWarnings([
      "anyone who can reach this port can send spans, check calls and read the metrics; set SPANGATE_TOKEN",
    ]);
  await print(`listening on ${url}\n`);
  outliveOutput();
  await stopped;
  await receiver.close();
  await telemetry.shutdown(FLUSH_MILLIS);
  if (flags.store === undefined && receiver.open > 0)
    printWarnings([`conversations left unjudged: ${receiver.open}; with --store the next start would judge them`]);
  exitDespiteUnreadLines();
}

function warnAbout({ policy }: Rules): void {
  if (!policy) printWarnings(["with no --policy, verdicts are those recorded, else those of the draft of `init`"]);
  if (policy?.answerLinks) printWarnings(["serve doesn't judge the links of answers; `spangate replay` does"]);
}
