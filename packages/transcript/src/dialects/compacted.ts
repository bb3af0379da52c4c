import type { Message } from "../messages/message.js";
import type { ModelObservation } from "../spans/observation.js";

/**
 * Marks the summary in a prompt whose span says that its history was compacted, where no part says which text that is.
 * Programs put it before the model's first answer: after the system prompt, and before the user's next message. So it is
 * taken to be all that stands between those two, or the only message there.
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
