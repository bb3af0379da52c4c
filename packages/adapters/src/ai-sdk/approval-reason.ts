import type { Explanation } from "../../../instrumentation/src/index.js";

// The SDK shows an approval request's `reason` to the person, and leaves the request out of the model's prompt. Its
// telemetry does record the reason, so the explanation, which quotes content, is taken out on the way there.

const HEADING = "A security policy needs a person to approve this call.";
/** The keys under which events and messages hold parts. */
const KEYS_WITH_PARTS = ["prompt", "messages", "responseMessages", "response", "steps", "finalStep", "content"];

export function approvalReason(appsReason: string | undefined, { text }: Explanation): string {
  return [...(appsReason ? [appsReason] : []), HEADING, text].join("\n");
}

/** A telemetry event, a message or a part, with no explanation in its approval requests. It is copied only if it had one. */
export function withoutExplanations(value: unknown): unknown {
  if (Array.isArray(value)) {
    const items = value.map(withoutExplanations);
    return items.some((item, at) => item !== value[at]) ? items : value;
  }
  if (typeof value !== "object" || value === null) return value;
  const fields = value as Readonly<Record<string, unknown>>;
  const { type, reason } = fields;
  if (type === "tool-approval-request" && typeof reason === "string" && reason.includes(HEADING))
    return { ...value, reason: reason.slice(0, reason.indexOf(HEADING) + HEADING.length) };
  const changes = KEYS_WITH_PARTS.filter((key) => Object.hasOwn(fields, key))
    .map((key) => [key, withoutExplanations(fields[key])] as const)
    .filter(([key, member]) => member !== fields[key]);
  // A step's result is an instance, whose getters read its content.
  return changes.length > 0
    ? Object.assign(Object.create(Object.getPrototypeOf(value)), value, Object.fromEntries(changes))
    : value;
}
