import {
  CODING_AGENTS,
  type CodingAgent,
  denialAfterFailure,
  EventError,
  fieldsOf,
  type HookEvent,
  readEvent,
  type Stop,
  takeEvent,
} from "../../../adapters/src/index.js";
import type { Policy } from "../../../core/src/index.js";
import { createShortLivedGate, type GateOptions } from "../../../instrumentation/src/index.js";
import { MESSAGE_FOR_MODEL } from "../../../transcript/src/index.js";
import { plainLines } from "../render/plain-text.js";
import { withinMillis } from "./deadline.js";
import type { HookFlags } from "./flags.js";
import { hookPolicy } from "./hook-policy.js";
import { stateFolder } from "./private-files.js";
import { removeExpired, SessionFile } from "./session-file.js";

export interface HookAnswer {
  readonly stdout: string;
  readonly stderr: string;
  /** Every supported agent blocks on status 2 with text on standard error, and takes status 1 for a warning. */
  readonly status: 0 | 1 | 2;
}

export interface AnswerOptions extends HookFlags, Pick<GateOptions, "tracerProvider" | "meterProvider"> {
  readonly timeoutMillis: number;
  /** Identifies this build of spangate, as a part of the cache's keys. Without it, nothing is cached. */
  readonly build?: string | undefined;
}

interface Pending {
  readonly event: HookEvent;
  readonly file: SessionFile;
}

/** An allowed call gets no answer. Answering `allow` would skip the agent's own permission rules. */
const SILENCE: HookAnswer = { stdout: "", stderr: "", status: 0 };

export function agentNamed(name: string): CodingAgent {
  const agent = CODING_AGENTS.find((each) => each.name === name);
  if (!agent) throw new RangeError(`${name} is no coding agent that spangate knows`);
  return agent;
}

/** Answers one event, given as its JSON text or as the reason why that couldn't be read. A failure is an answer too. */
export function answerEvent(input: string | EventError, options: AnswerOptions): HookAnswer {
  const agent = agentNamed(options.agent);
  let payload: unknown;
  let policy: Policy | undefined;
  try {
    const stop = withinMillis(options.timeoutMillis, () => {
      let pending: Pending | undefined;
      try {
        payload = parse(input);
        pending = withTicket(agent, payload, options);
        if (!pending) return undefined;
      } catch (error) {
        // Load the policy anyway, because its mode decides whether this failure blocks the call.
        policy = hookPolicy(options.policy, stateFolder(options.state), options.build);
        throw error;
      }
      policy = hookPolicy(options.policy, stateFolder(options.state), options.build);
      return record(agent, pending.event, pending.file, policy, options);
    });
    return stop ? stopping(agent, stop) : SILENCE;
  } catch (error) {
    return afterFailure(agent, payload, policy, error);
  }
}

/**
 * Reads the event, and takes a ticket in its session's folder: see `SessionFile`. An event that can't be read leaves a
 * ticket too, so that the session's next hook knows that an event was lost.
 */
function withTicket(agent: CodingAgent, payload: unknown, { state }: AnswerOptions): Pending | undefined {
  const fileOf = (id: string): SessionFile => new SessionFile(stateFolder(state), `${agent.name}\n${id}`);
  let event: HookEvent | undefined;
  try {
    event = readEvent(agent, payload);
  } catch (error) {
    const { session_id: id } = fieldsOf(payload);
    if (typeof id === "string" && id !== "") fileOf(id);
    throw error;
  }
  return event && { event, file: fileOf(event.sessionId) };
}

function parse(input: string | EventError): unknown {
  if (input instanceof EventError) throw input;
  try {
    return JSON.parse(input);
  } catch {
    // The parser's own message isn't passed on, because it quotes the input.
    throw new EventError(input.trim() === "" ? "standard input is empty" : "standard input is not one JSON object");
  }
}

function record(
  agent: CodingAgent,
  event: HookEvent,
  file: SessionFile,
  policy: Policy,
  { state, tracerProvider, meterProvider }: AnswerOptions,
): Stop | undefined {
  // The secret needn't be secret: the file's mode keeps the snapshot private. The seal only reveals a file that is
  // damaged, or is another session's.
  const gate = createShortLivedGate({
    policy,
    snapshotSecret: `spangate hook ${agent.name}`,
    tracerProvider,
    meterProvider,
  });
  const { stop } = file.update((earlier) => takeEvent(gate, agent, event, earlier));
  if (event.kind === "start") removeExpired(stateFolder(state));
  return stop;
}

function stopping(agent: CodingAgent, stop: Stop): HookAnswer {
  return { ...SILENCE, stdout: `${JSON.stringify(agent.answer(stop))}\n` };
}

function afterFailure(agent: CodingAgent, payload: unknown, policy: Policy | undefined, error: unknown): HookAnswer {
  const cause = plainLines(error instanceof Error ? error.message : String(error));
  const name = fieldsOf(payload).hook_event_name;
  const isCall = name === agent.callEvent;
  const isOtherEvent = !isCall && typeof name === "string" && Object.hasOwn(agent.events, name);
  const unrecorded = { ...SILENCE, stderr: `spangate couldn't record this event: ${cause}\n` };
  if (isOtherEvent) return { ...unrecorded, status: 1 };
  // In observe mode the status must be 0, because the installed command turns any other into a block.
  if (policy?.enforces === false) return unrecorded;
  if (isCall) return { ...stopping(agent, denialAfterFailure(cause)), stderr: `spangate: ${cause}\n` };
  return { stdout: "", stderr: `spangate couldn't read the event: ${cause}. ${MESSAGE_FOR_MODEL}\n`, status: 2 };
}
