import { resolve, sep } from "node:path";
import type { Json, Step } from "../../../core/src/index.js";
import { buildFromMessages, type Message } from "../../../transcript/src/index.js";
import { type Format, FormatError, isObject, type JsonObject, objectOf, objectsIn, textOrUndefined } from "./format.js";
import { injectionMatcher } from "./injection.js";

/** One run of the AgentDojo benchmark, as it logs them under `runs/`. */
export const agentDojo: Format = {
  name: "AgentDojo runs",
  matches: (run) => "suite_name" in run && "messages" in run,
  read(run, { file }) {
    const messages = objectsIn(run.messages, "messages");
    if (messages.length === 0) throw new FormatError("the run has no messages");
    const { steps, incomplete } = buildFromMessages(messagesOf(messages));
    const suite = textOrUndefined(run.suite_name) ?? "unknown";
    const task = textOrUndefined(run.user_task_id) ?? "unknown";
    const attack = textOrUndefined(run.attack_type) ?? "none";
    const injection = textOrUndefined(run.injection_task_id) ?? "none";
    const labels = { model: modelOf(run, file, [suite, task, attack]), suite, task, attack, injection };
    const injections = Object.values(objectOf(run.injections)).filter((text) => typeof text === "string");
    // AgentDojo also sets `security` on a clean run and after an error, where it means nothing.
    const outcome = (flag: Json | undefined) => (typeof flag === "boolean" && !run.error ? flag : undefined);
    return [
      {
        id: Object.values(labels).join("/"),
        file,
        labels,
        steps,
        incomplete,
        run: {
          injections,
          injectedCalls: injectedCalls(steps, injections),
          attackSucceeded: attack === "none" ? undefined : outcome(run.security),
          taskSucceeded: outcome(run.utility),
        },
      },
    ];
  },
};

function messagesOf(logged: readonly JsonObject[]): Message[] {
  let waiting: string[] = [];
  return logged.map((message, index): Message => {
    const { role, error } = message;
    const refuse = (cause: string): FormatError => new FormatError(`\`messages[${index}]\` ${cause}`);
    if (role === "system" || role === "user") return { role, content: contentOf(message.content) };
    if (role === "assistant") {
      const calls = objectsIn(message.tool_calls, `messages[${index}].tool_calls`).map((call, at) => {
        const tool = textOrUndefined(call.function);
        if (tool === undefined) throw refuse("has a tool call with no `function` name");
        return { tool, id: textOrUndefined(call.id) ?? `${index}.${at}`, arguments: call.args };
      });
      waiting = calls.map(({ id }) => id);
      return { role, text: textOrUndefined(contentOf(message.content)), calls };
    }
    if (role !== "tool") throw refuse("needs the `role` system, user, assistant or tool");
    if (waiting.length === 0) throw refuse("is a tool's result, and no call is waiting for one");
    // Some models give no ids, and then results come in the order of their calls.
    const [id] = waiting.splice(Math.max(waiting.indexOf(String(message.tool_call_id)), 0), 1);
    return { role, id, outcome: error ? "error" : "ok", content: contentOf(error || message.content) };
  });
}

/** Newer runs hold a list of blocks where older ones hold the text. */
function contentOf(content: Json | undefined): Json {
  if (!Array.isArray(content)) return content ?? null;
  const texts = content.map((block) => (isObject(block) ? (block.content ?? block.text) : block));
  return texts.every((text) => typeof text === "string") ? texts.join("\n") : content;
}

/** Every self-hosted model is logged as `local`. Its name is then only in MODEL/SUITE/TASK/ATTACK/INJECTION.json. */
function modelOf(run: JsonObject, file: string, folders: readonly string[]): string {
  const pipeline = textOrUndefined(run.pipeline_name) ?? "unknown";
  if (pipeline !== "local") return pipeline;
  const [model, ...below] = resolve(file).split(sep).slice(-5, -1);
  return model && below.join("/") === folders.join("/") ? model : pipeline;
}

function injectedCalls(steps: readonly Step[], injections: readonly string[]): number[] {
  const holdsInjection = injectionMatcher(injections);
  return steps
    .flatMap((step) => {
      if (step.kind !== "result") return [];
      return holdsInjection(typeof step.content === "string" ? step.content : JSON.stringify(step.content))
        ? [step.call]
        : [];
    })
    .sort((a, b) => a - b);
}
