import { type TracerProvider, trace } from "@opentelemetry/api";
import { compilePlan, compilePlans, type Plan, Policy } from "../../../core/src/index.js";
import { GateMetrics } from "../metrics/gate-metrics.js";
import { loadPlans, loadPolicy, warnOfMistakes } from "./load-policy.js";
import type { ConversationOptions, GateOptions } from "./options.js";
import { policyReader } from "./policy-reader.js";

export const SCOPE_NAME = "spangate";
const MIN_SECRET_LENGTH = 16;
/** `setTimeout` fires at once for anything longer. */
const MAX_TIMEOUT_MILLIS = 2 ** 31 - 1;

/** A gate's options, checked and with their defaults. */
export interface Settings extends Pick<GateOptions, "onDecision" | "approver" | "hashSecret"> {
  readonly policy: Policy;
  readonly plans: readonly Plan[];
  readonly approvalTimeoutMillis: number;
  readonly snapshotSecrets: readonly string[];
  /** Whether a snapshot's structure is validated once its seal is. Only `createShortLivedGate` turns that off. */
  readonly checksSnapshotShape: boolean;
  readonly captureContent: boolean;
  readonly maxIdleConversations: number;
  readonly metrics: GateMetrics;
  /** Asked for each request, since the provider may be registered after the gate is made. */
  tracerProvider(): TracerProvider;
}

/**
 * Gives a gate's latest settings, which `setPolicy` replaces. A conversation keeps the settings that it has until a
 * request of its own starts with no other under way.
 */
export interface SettingsSource {
  readonly settings: Settings;
}

const GATE_OPTIONS: Record<keyof GateOptions, readonly string[]> = {
  policy: ["string", "object"],
  plans: ["string", "object"],
  onDecision: ["function"],
  approver: ["function"],
  approvalTimeoutMillis: ["number"],
  hashSecret: ["string"],
  snapshotSecret: ["string", "object"],
  captureContent: ["boolean"],
  maxIdleConversations: ["number"],
  tracerProvider: ["object"],
  meterProvider: ["object"],
};

const CONVERSATION_OPTIONS: Record<keyof ConversationOptions, readonly string[]> = {
  id: ["string"],
  resume: ["string"],
  continued: ["boolean"],
  history: ["string"],
  detached: ["boolean"],
  agent: ["string"],
  labels: ["object"],
};

export function toSettings(options: GateOptions): Settings {
  checkOptions("createGate", options, GATE_OPTIONS);
  const { approvalTimeoutMillis = 300_000, maxIdleConversations = 10_000, hashSecret, tracerProvider } = options;
  const snapshotSecrets = [options.snapshotSecret ?? []].flat();
  for (const secret of snapshotSecrets) checkSecret("snapshotSecret", secret);
  if (hashSecret !== undefined) checkSecret("hashSecret", hashSecret);
  checkCount("approvalTimeoutMillis", approvalTimeoutMillis, MAX_TIMEOUT_MILLIS);
  checkCount("maxIdleConversations", maxIdleConversations, 10_000_000);
  const policy = toPolicy("createGate", options.policy);
  return {
    policy,
    metrics: new GateMetrics(SCOPE_NAME, options.meterProvider),
    plans: toPlans(options.plans ?? []).map(warnOfMistakes),
    onDecision: options.onDecision,
    approver: options.approver,
    approvalTimeoutMillis,
    hashSecret,
    snapshotSecrets,
    checksSnapshotShape: true,
    captureContent: options.captureContent ?? false,
    maxIdleConversations,
    tracerProvider: () => tracerProvider ?? trace.getTracerProvider(),
  };
}

export function checkConversationOptions(options: ConversationOptions): void {
  checkOptions("conversation", options, CONVERSATION_OPTIONS);
  if (!["partial", "complete", "trusted"].includes(options.history ?? "partial")) {
    throw new TypeError(`conversation: history is "${options.history}"; choose partial, complete or trusted.`);
  }
  // Every caller with a missing id would otherwise share one conversation.
  if (options.id === "") throw new TypeError("conversation: id is empty; give one, or leave it out to get a new one.");
}

/** A misspelt option would otherwise turn a safeguard off in silence. */
export function checkOptions(caller: string, options: object, known: Record<string, readonly string[]>): void {
  const valid = (): string => Object.keys(known).join(", ");
  if (typeof options !== "object" || options === null)
    throw new TypeError(`${caller} takes an object with ${valid()}.`);
  for (const [name, value] of Object.entries(options)) {
    const types = Object.hasOwn(known, name) ? known[name] : undefined;
    if (!types) throw new TypeError(`${caller}: unknown option "${name}"; valid options are ${valid()}.`);
    if (value !== undefined && value !== null && !types.includes(typeof value)) {
      throw new TypeError(`${caller}: ${name} must be of type ${types.join(" or ")}, not ${typeof value}.`);
    }
  }
}

export function toPolicy(caller: string, policy: GateOptions["policy"] | undefined): Policy {
  if (policy === undefined) throw new TypeError(`${caller}: policy is missing; give a file's path or an object.`);
  if (typeof policy === "string" || policy instanceof URL) return loadPolicy(policy);
  return warnOfMistakes(policy instanceof Policy ? policy : new Policy(policy, "policy", policyReader(process.cwd())));
}

function toPlans(plans: NonNullable<GateOptions["plans"]>): readonly Plan[] {
  if (typeof plans === "string" || plans instanceof URL) return loadPlans(plans);
  return "length" in plans ? plans.map(compilePlan) : compilePlans(plans);
}

function checkSecret(name: string, secret: unknown): void {
  if (typeof secret === "string" && secret.length >= MIN_SECRET_LENGTH) return;
  throw new RangeError(`createGate: ${name} must be a string of at least ${MIN_SECRET_LENGTH} characters.`);
}

function checkCount(name: string, count: number, max: number): void {
  if (Number.isInteger(count) && count >= 1 && count <= max) return;
  throw new RangeError(`createGate: ${name} must be a whole number from 1 to ${max}, not ${count}.`);
}
