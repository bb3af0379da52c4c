import { own } from "../../../core/src/index.js";
import type { CodingAgent } from "./coding-agent.js";
import { fieldsOf, textIn } from "./event-fields.js";
import { EventError, type HookEvent } from "./hook-event.js";

/** Undefined for an event that the gate has no use for. @throws EventError */
export function readEvent(agent: CodingAgent, payload: unknown): HookEvent | undefined {
  const fields = fieldsOf(payload);
  const name = textIn(fields, "hook_event_name");
  const read = own(agent.events, name);
  if (read) return { ...read(fields), sessionId: textIn(fields, "session_id"), cwd: textIn(fields, "cwd") };
  // It may come before a tool runs, as when the settings name the wrong program.
  if (("tool_name" in fields || "tool_input" in fields) && !agent.ignoredToolEvents.includes(name))
    throw new EventError(`the event names a tool, and is none that spangate knows from ${agent.title}`);
  return undefined;
}
