import {
  type Dashboard,
  DashboardBuilder,
  DashboardCursorSync,
  DatasourceVariableBuilder,
  QueryVariableBuilder,
  RowBuilder,
  TextBoxVariableBuilder,
  VariableRefresh,
  VariableSort,
} from "@grafana/grafana-foundation-sdk/dashboard";
import {
  callTable,
  countsOverTime,
  distribution,
  linkedCallTable,
  overTime,
  PROMETHEUS,
  percentage,
  tally,
} from "./panels.js";
import { CONVERSATIONS, DECISIONS, STOPPED, Window } from "./promql.js";
import type { Settings } from "./settings.js";
import { dashboardLinks, withService } from "./trace-links.js";

const DISTANCE = "spangate_sink_distance";
const DURATION = "spangate_gate_duration_seconds";
const BY_CALL = ["service", "tool", "verdict", "rule"];
const ENFORCED = [STOPPED, 'enforced="true"'];
const OBSERVED = [STOPPED, 'enforced="false"'];
const OFF_PLAN = ['rule="plan"'];
const LEAKS = ['rule="leak"'];
const PAST_LIMIT = ['rule="limit"'];
const FULL = ['coverage="full"'];

// Grafana escapes these variables' values for a regular expression, since they may have many.
const JOB = 'job=~"$job"';
const AGENTS = [JOB, 'service=~"$service"'];
const CALLS = [...AGENTS, 'tool=~"$tool"'];
const total = new Window("$__range", CALLS);
const step = new Window("$__interval", CALLS);
/** For the metrics that have no tool. */
const agentTotal = new Window("$__range", AGENTS);
const agentStep = new Window("$__interval", AGENTS);
/** For the metrics that have no tool or service. */
const gateStep = new Window("$__interval", [JOB]);
const receiverStep = new Window("$__interval");

const GAP = "A sink has a gap when a source is nearer to it by influence than by sequence.";
const JOB_ONLY = "Only the Job filter applies.";
const STOP_RATE = "The share of judged calls that were blocked or held for approval, or would have been.";
const COVERAGE =
  "Of the conversations that `spangate serve` saw, the share with no unknown verdict and no missing content. " +
  "The Tool filter doesn't apply.";

function callsByService(matchers: readonly string[], by: readonly string[] = BY_CALL): string {
  return `sum by (${by.join(", ")}) (${withService(total.count(DECISIONS, matchers, ["job", ...by]))})`;
}

export function dashboard({ services: [service = ""], jaegerUrl }: Settings): Dashboard {
  const built = new DashboardBuilder("spangate")
    .uid("spangate")
    .description("How near untrusted content comes to agents' sensitive tool calls, and what the gate did about it.")
    .tags(["spangate"])
    .time({ from: "now-6h", to: "now" })
    .refresh("1m")
    .tooltip(DashboardCursorSync.Crosshair)
    .variables([
      new DatasourceVariableBuilder("prometheus").label("Prometheus").type("prometheus"),
      // An agent whose calls can't be seen has conversations, and no decisions.
      labelVariable("job", "Job", `{__name__=~"${DECISIONS}|${CONVERSATIONS}"}`),
      labelVariable("service", "Service", `{__name__=~"${DECISIONS}|${CONVERSATIONS}"}`).description(
        "Only `spangate serve` sets it. A live gate's service is its job.",
      ),
      labelVariable("tool", "Tool", DECISIONS),
      new DatasourceVariableBuilder("tempo").label("Tempo").type("tempo"),
      textVariable("jaeger", "Jaeger URL", jaegerUrl),
      textVariable("jaeger_service", "Jaeger service", service),
    ])
    .links(dashboardLinks())

    .withPanel(percentage("Stop rate", total.share(DECISIONS, [STOPPED])).description(STOP_RATE))
    .withPanel(percentage("Coverage", agentTotal.share(CONVERSATIONS, FULL)).description(COVERAGE))
    .withPanel(tally("Calls judged", total.count(DECISIONS)))
    .withPanel(tally("Calls stopped", total.count(DECISIONS, ENFORCED)).description("Blocked, or held for approval."))
    .withPanel(tally("Calls that observe mode let run", total.count(DECISIONS, OBSERVED)))
    .withPanel(tally("Calls off the plan", total.count(DECISIONS, OFF_PLAN)))
    .withPanel(percentage("Sinks with a gap", total.shareWithGap()).description(GAP))
    .withPanel(tally("Sinks after a source", total.count("spangate_sink_gap_count")))

    .withRow(new RowBuilder("Stopped calls: click a tool for its traces"))
    .withPanel(linkedCallTable("Stopped", callsByService(ENFORCED), true))
    .withPanel(linkedCallTable("Observe mode would have stopped", callsByService(OBSERVED), false))
    .withPanel(linkedCallTable("Plan violations", callsByService(OFF_PLAN)))
    .withPanel(linkedCallTable("Leaks of private data", callsByService(LEAKS)))
    .withPanel(
      linkedCallTable("Calls past a limit", callsByService(PAST_LIMIT)).description(
        "A `deny`, `min`, `max` or `maxCalls` of the policy or the plan.",
      ),
    )
    .withPanel(
      overTime("Stop rate by service", {
        "{{service}}": withService(step.share(DECISIONS, [STOPPED], ["job", "service"])),
      })
        .unit("percentunit")
        .description(STOP_RATE),
    )

    .withRow(new RowBuilder("Coverage: what spangate serve could judge"))
    .withPanel(
      overTime("Coverage by service", { "{{service}}": agentStep.share(CONVERSATIONS, FULL, ["service"]) })
        .unit("percentunit")
        .max(1)
        .description(COVERAGE),
    )
    .withPanel(
      countsOverTime("Conversations by coverage", {
        "{{service}}: {{coverage}}": agentStep.count(CONVERSATIONS, [], ["service", "coverage"]),
      }).description("`partial`: some verdicts are unknown. `none`: the spans had no content, so no call was seen."),
    )

    .withRow(new RowBuilder("Verdicts"))
    .withPanel(callTable("Verdicts by tool and rule", callsByService([], [...BY_CALL, "enforced"])))
    .withPanel(
      countsOverTime("Verdicts over time", {
        "{{verdict}} ({{rule}})": step.count(DECISIONS, [], ["verdict", "rule"]),
      }),
    )
    .withPanel(
      countsOverTime("Answers with links", {
        "{{verdict}} (enforced: {{enforced}})": gateStep.count("spangate_answers_total", [], ["verdict", "enforced"]),
      })
        .span(24)
        .description(`Under a policy with \`answer\`. One that is blocked loses a link. ${JOB_ONLY}`),
    )

    .withRow(new RowBuilder("Distances"))
    .withPanel(distribution("Gap", total.buckets("spangate_sink_gap")))
    .withPanel(distribution("Sequence distance", total.buckets(DISTANCE, ['kind="sequence"'])))
    .withPanel(distribution("Influence distance", total.buckets(DISTANCE, ['kind="influence"'])))
    .withPanel(
      overTime("Sinks with a gap, by tool", { "{{tool}}": step.shareWithGap(["tool"]) })
        .unit("percentunit")
        .max(1)
        .description(GAP),
    )
    .withPanel(
      overTime("Mean distance", {
        "{{kind}}": `${step.count(`${DISTANCE}_sum`, [], ["kind"])} / (${step.count(`${DISTANCE}_count`, [], ["kind"])} > 0)`,
      }).description("Hops from the nearest source to a sink."),
    )

    .withRow(new RowBuilder("Health"))
    .withPanel(
      overTime("Gate latency", { median: gateStep.quantile(0.5, DURATION), p99: gateStep.quantile(0.99, DURATION) })
        .unit("s")
        .description(`The time that the live gate took to judge a call. ${JOB_ONLY}`),
    )
    .withPanel(
      countsOverTime("Lost state and limits", {
        evicted: gateStep.count("spangate_conversation_evictions_total"),
        "resumed with no state": gateStep.count("spangate_conversation_lost_total"),
        "limit: {{limit}}": gateStep.count("spangate_limits_reached_total", [], ["limit"]),
      }).description(`Each makes the gate stricter. ${JOB_ONLY}`),
    )

    .withRow(new RowBuilder("Receiver: spangate serve"))
    .withPanel(
      countsOverTime("Spans and log records received", {
        accepted: receiverStep.count("spangate_receiver_spans_accepted_total"),
        rejected: receiverStep.count("spangate_receiver_spans_rejected_total"),
        "log records": receiverStep.count("spangate_receiver_log_records_accepted_total"),
      }).span(8),
    )
    .withPanel(
      countsOverTime("Receiver trouble", {
        "HTTP {{status}}": receiverStep.count("spangate_receiver_requests_refused_total", [], ["status"]),
        "failed writes": receiverStep.count("spangate_receiver_store_errors_total"),
        "not judged": receiverStep.count("spangate_receiver_judge_errors_total"),
        "rejected log records": receiverStep.count("spangate_receiver_log_records_rejected_total"),
        "failed threads": receiverStep.count("spangate_receiver_worker_failures_total"),
        "lost verdict spans": receiverStep.count("spangate_receiver_verdicts_lost_total"),
        "failed reloads": receiverStep.count("spangate_receiver_reloads_total", ['outcome="failed"']),
        evicted: receiverStep.count("spangate_receiver_evictions_total"),
      }).span(8),
    )
    .withPanel(overTime("Conversations waiting", { open: "sum(spangate_receiver_conversations_open)" }).span(8))
    .build();
  return { ...built, panels: built.panels?.map((panel, index) => ({ ...panel, id: index + 1 })) };
}

function labelVariable(label: string, title: string, series: string): QueryVariableBuilder {
  return (
    new QueryVariableBuilder(label)
      .label(title)
      .datasource(PROMETHEUS)
      .query(`label_values(${series}, ${label})`)
      // Not every Grafana escapes a double quote, so such a value shows only under All.
      .regex('/^[^"]*$/')
      .refresh(VariableRefresh.OnTimeRangeChanged)
      .sort(VariableSort.AlphabeticalAsc)
      .multi(true)
      .includeAll(true)
      .allValue(".*")
      .current({ text: "All", value: "$__all" })
  );
}

function textVariable(name: string, title: string, value: string): TextBoxVariableBuilder {
  return new TextBoxVariableBuilder(name).label(title).defaultValue(value).current({ text: value, value });
}
