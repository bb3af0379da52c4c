import type { Policy } from "../../../core/src/index.js";
import { loadPlans, loadPolicy } from "../../../instrumentation/src/index.js";
import { approverAt, ModelProxy } from "../../../server/src/index.js";
import { MIB } from "../commands/flag-values.js";
import { isOnLoopback } from "../serve/loopback.js";
import { reloadOnHangup } from "../serve/reload.js";
import { FLUSH_MILLIS, serverGates } from "../serve/server-gates.js";
import { exitDespiteUnreadLines } from "../serve/stop-lines.js";
import { tokenIn } from "../serve/token.js";
import { untilSignal } from "../serve/until-signal.js";
import { startTelemetry } from "../telemetry/start-telemetry.js";
import { outliveOutput, print, printWarnings } from "../terminal/output.js";
import { ProxyMetrics } from "./proxy-metrics.js";
import { serverUrl } from "./server-url.js";

export interface ProxyFlags {
  readonly policy: string;
  readonly plan?: string;
  readonly upstream: string;
  readonly host: string;
  readonly port: number;
  readonly approver?: string;
  readonly approvalTimeout: number;
  readonly maxBody: number;
  readonly drain: number;
}

/** Runs the proxy until SIGTERM or SIGINT. SIGHUP reloads its policy and plans. */
export async function runProxy(flags: ProxyFlags): Promise<void> {
  const warn = (message: string): void => printWarnings([message]);
  const upstream = serverUrl("--upstream", flags.upstream);
  const approverUrl = flags.approver === undefined ? undefined : serverUrl("--approver", flags.approver);
  let policy = loadPolicy(flags.policy);
  const gateOptions = {
    policy,
    plans: flags.plan === undefined ? undefined : loadPlans(flags.plan),
    approver: approverUrl && approverAt(approverUrl, tokenIn("SPANGATE_APPROVER_TOKEN"), warn),
    approvalTimeoutMillis: Math.round(flags.approvalTimeout * 1000),
  };
  const telemetry = startTelemetry(warn);
  const metrics = new ProxyMetrics();
  const gates = serverGates(gateOptions, metrics.meter, telemetry);
  const proxy = new ModelProxy({
    gates,
    enforces: () => policy.enforces,
    upstream,
    maxBodyBytes: Math.round(flags.maxBody * MIB),
    metrics: () => metrics.text(),
    onRequest: (outcome) => metrics.ended(outcome),
    onWarning: warn,
  });
  metrics.watch(proxy);
  const warnAbout = ({ enforces, asks }: Policy): void => {
    if (!enforces) warn("the policy is in observe mode, so nothing is stopped");
    else if (asks && !approverUrl) warn("with no --approver, a call that the policy asks about is blocked");
  };
  reloadOnHangup(flags, (rules) => {
    policy = rules.policy ?? policy;
    gates.setRules(rules);
    warnAbout(policy);
  });
  const url = await proxy.listen(flags.host, flags.port);
  const stopped = untilSignal();
  warnAbout(policy);
  if (!isOnLoopback(url)) warn("anyone who can reach this port can use the upstream and read the metrics, with no TLS");
  await print(`listening on ${url}\n`);
  outliveOutput();
  await stopped;
  await proxy.close(flags.drain * 1000);
  await telemetry.shutdown(FLUSH_MILLIS);
  exitDespiteUnreadLines();
}
