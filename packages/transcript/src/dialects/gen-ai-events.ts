import { isObject, type Json } from "../../../core/src/index.js";
import { fieldsOf, readable } from "../messages/attribute-values.js";
import type { SpanAttributes, SpanView } from "../spans/observation.js";

type Events = SpanView["events"];

/** The span's attributes, plus those of any event that carries the content instead. */
export function withEventContent({ attributes, events }: SpanView): SpanAttributes {
  const carriers = events.filter(({ name }) =>
    /^gen_ai\.(?:client\.inference\.operation\.details|content\.)/.test(name),
  );
  return carriers.length === 0
    ? attributes
    : Object.assign({}, ...carriers.map((event) => event.attributes), attributes);
}

/** The messages of a span in the conventions' earlier form, which has one event for each. */
export function messageEvents(events: Events): Json[] | undefined {
  const messages = events.flatMap(({ name, attributes }) => {
    const role = /^gen_ai\.(system|user|assistant|tool)\.message$/.exec(name)?.[1];
    return role ? [{ ...bodyOf(attributes), role }] : [];
  });
  return messages.length > 0 ? messages : undefined;
}

export function choiceEvents(events: Events): Json[] | undefined {
  const choices = events
    .filter(({ name }) => name === "gen_ai.choice")
    .map(({ attributes }): Json => {
      const body = bodyOf(attributes);
      const message = readable(body.message) ?? body;
      return isObject(message) ? { ...message, role: "assistant" } : { role: "assistant", content: message };
    });
  return choices.length > 0 ? choices : undefined;
}

function bodyOf(attributes: SpanAttributes): { [key: string]: Json } {
  const body = { ...attributes, ...fieldsOf(attributes["gen_ai.event.content"]) };
  return Object.fromEntries(Object.entries(body).filter((entry): entry is [string, Json] => entry[1] !== undefined));
}
