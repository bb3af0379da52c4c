import type { MeterProvider, TracerProvider } from "@opentelemetry/api";
import type { Decision, Explanation, Plan, PlansInput, Policy, PolicyInput } from "../../../core/src/index.js";

/**
 * What came of an `ask`. Only `approved` lets the call run. `pending` is with the framework's approval flow. `no_record`
 * means that an approval arrived without the snapshot or the trusted history that shows what was asked.
 */
export type Approval =
  "approved" | "pending" | "denied" | "no_approver" | "no_record" | "timeout" | "error" | "arguments_changed";

/** A decision on a live call. It holds no message, argument, result or identifier, so it is safe to log. */
export interface GateDecision extends Decision {
  readonly conversationId: string;
  readonly callId?: string | undefined;
  readonly approval?: Approval | undefined;
  /** Whether the tool is let run: it was allowed, approved, or only observed. */
  readonly runs: boolean;
}

export interface ApprovalRequest {
  readonly conversationId: string;
  readonly tool: string;
  /** Untrusted content may have shaped these. Show them as text. */
  readonly arguments: unknown;
  readonly decision: Decision;
  /** The stopped values and where each stood. It quotes untrusted content: show it as text, and keep it from the model. */
  readonly explanation: Explanation;
  /** Aborts when the time to answer is up. */
  readonly signal: AbortSignal;
}

export interface GateOptions {
  /** The path of a YAML or JSON file, the same as an object, or what `loadPolicy` returned. */
  readonly policy: string | URL | PolicyInput | Policy;
  /** A file of plans, the same as an object, or compiled ones. The first that matches a conversation's labels applies. */
  readonly plans?: string | URL | PlansInput | readonly Plan[] | undefined;
  /** Hears of every decision once its outcome is known, whether or not its span is sampled. */
  readonly onDecision?: ((decision: GateDecision) => unknown) | undefined;
  /** Answers an `ask`. Anything but `true`, an error or a time-out blocks the call. */
  readonly approver?: ((request: ApprovalRequest) => boolean | Promise<boolean>) | undefined;
  /** Default: five minutes. */
  readonly approvalTimeoutMillis?: number | undefined;
  /** Keys the hashes in spans, so that they compare across conversations. Default: a random key for each. */
  readonly hashSecret?: string | undefined;
  /** Seals snapshots. In a list, the first seals and any may open, which lets you rotate it. */
  readonly snapshotSecret?: string | readonly string[] | undefined;
  /** Puts messages, arguments and results on spans in clear. Default: false. */
  readonly captureContent?: boolean | undefined;
  /** How many conversations stay in memory between their requests. Default: 10,000. */
  readonly maxIdleConversations?: number | undefined;
  /** Default: the global provider. */
  readonly tracerProvider?: TracerProvider | undefined;
  /** Default: the global provider. */
  readonly meterProvider?: MeterProvider | undefined;
}

export interface ConversationOptions {
  /** The same id continues the same graph. Default: the snapshot's id, else a new one. */
  readonly id?: string | undefined;
  /** What `snapshot()` returned at the end of the conversation's last request. */
  readonly resume?: string | null | undefined;
  /** The model has seen earlier turns. If the gate has no record of them, they count as a source. */
  readonly continued?: boolean | undefined;
  /**
   * What an adapter may assume of earlier turns that it finds in the message history and has no record of. `partial`,
   * the default: it may be trimmed, summarised or forged. `complete`: it is whole, but a client sent it. `trusted`: it
   * is whole and your server stored it.
   */
  readonly history?: "partial" | "complete" | "trusted" | undefined;
  /** It is no sub-agent, although it starts inside another conversation's tool. */
  readonly detached?: boolean | undefined;
  /** The agent's name. */
  readonly agent?: string | undefined;
  /** Recorded in clear, for grouping reports and choosing a plan. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
}
