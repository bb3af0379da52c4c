import type { Message } from "../messages/message.js";
import type { ModelObservation } from "../spans/observation.js";

/**
 * Marks the summary in a prompt whose span says that its history was compacted, but not which message is the summary.
 * Programs put it before the model's first answer, between the system prompt and the user's next message. So all the
 * messages between those two are marked. If a user's message stands there alone, that one is.
 */
export function withSummary(seen: ModelObservation): ModelObservation {
  const { input = [], sources = [] } = seen;
  if ([...input, ...sources].some(({ role }) => role === "summary")) return seen;
  const firstAnswer = input.findIndex(({ role }) => role === "assistant");
  const opening = input
    .slice(0, firstAnswer < 0 ? undefined : firstAnswer)
    .filter(({ role }, at) => role === "user" || (role === "system" && at > 0));
  if (opening.length === 0) return { ...seen, input: [{ role: "summary" }, ...input] };
  if (opening.length > 1 && opening.at(-1)?.role === "user") opening.pop();
  const marked = (each: Message): Message =>
    (each.role === "user" || each.role === "system") && opening.includes(each) ? { ...each, role: "summary" } : each;
  return { ...seen, input: input.map(marked) };
}
