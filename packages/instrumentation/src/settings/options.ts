import type { MeterProvider, TracerProvider } from "@opentelemetry/api";
import type { Decision, Explanation, Plan, PlansInput, Policy, PolicyInput } from "../../../core/src/index.js";

/**
 * What came of an `ask`. Only `approved` lets the call run. `pending` means that the framework's own approval flow has
 * yet to answer. `no_record` means that an approval arrived without the snapshot or the trusted history that shows what
 * was asked.
 */
export type Approval =
  "approved" | "pending" | "denied" | "no_approver" | "no_record" | "timeout" | "error" | "arguments_changed";

/** A decision on a live call. It holds no message, argument, result or identifier, so it is safe to log. */
export interface GateDecision extends Decision {
  readonly conversationId: string;
  readonly callId?: string | undefined;
  readonly approval?: Approval | undefined;
  /** Whether the tool may run: the call was allowed or approved, or the policy only observes it. */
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
  /** The path of a YAML or JSON file, its content as an object, or what `loadPolicy` returned. */
  readonly policy: string | URL | PolicyInput | Policy;
  /**
   * A file of plans, its content as an object, or what `loadPlans` returned. The first plan that matches a
   * conversation's labels applies.
   */
  readonly plans?: string | URL | PlansInput | readonly Plan[] | undefined;
  /** Called with every decision once its outcome is known, whether or not its span is sampled. */
  readonly onDecision?: ((decision: GateDecision) => unknown) | undefined;
  /** Answers an `ask`. Only `true` lets the call run: any other answer, an error or a time-out blocks it. */
  readonly approver?: ((request: ApprovalRequest) => boolean | Promise<boolean>) | undefined;
  /** Default: five minutes. */
  readonly approvalTimeoutMillis?: number | undefined;
  /**
   * The key for the hashes in spans. Set it to compare hashes across conversations. Default: a random key for each
   * conversation.
   */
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
  /** A conversation that starts inside another conversation's tool counts as a sub-agent, unless this is true. */
  readonly detached?: boolean | undefined;
  /** The agent's name. */
  readonly agent?: string | undefined;
  /** Recorded in clear, for grouping reports and choosing a plan. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
}
