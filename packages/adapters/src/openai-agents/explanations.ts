import type { RunState, RunToolApprovalItem, run } from "@openai/agents";
import type { Explanation } from "../../../instrumentation/src/index.js";
import type { State } from "./run-state.js";

// An interruption has no place for a reason, and the SDK sends its raw item back to the model. So explanations go in the
// metadata of the model's response, which is serialised with the state and never sent anywhere.

interface Kept {
  readonly id: string;
  /** An agent that runs as a tool may use the same id for another call. */
  readonly arguments: string | undefined;
  readonly explanation: Explanation;
}

export function keepExplanation({ _lastTurnResponse: response }: State, kept: Kept): void {
  if (!response) return;
  const others = keptInResponse(response).filter(({ id }) => id !== kept.id);
  response.providerData = { ...response.providerData, spangateExplanations: [...others, kept] };
}

/**
 * Why the gate asks about an interrupted call. Undefined if only the app's own rule asks. It quotes untrusted content: show
 * it as text, and keep it from the model.
 *
 * ```ts
 * for (const item of result.interruptions) console.log(explanationOf(result.state, item)?.text);
 * ```
 */
export function explanationOf<Context, Agent extends Parameters<typeof run>[0]>(
  state: RunState<Context, Agent>,
  { rawItem, arguments: args }: RunToolApprovalItem,
): Explanation | undefined {
  const id = "callId" in rawItem ? rawItem.callId : rawItem.id;
  const all = [
    ...keptInResponse(state._lastTurnResponse),
    ...[...state._pendingAgentToolRuns.values()].flatMap(keptInRun),
  ];
  return all.find((kept) => kept.id === id && kept.arguments === args)?.explanation;
}

function keptInResponse(response: State["_lastTurnResponse"]): readonly Kept[] {
  return response?.providerData?.spangateExplanations ?? [];
}

/** An agent that runs as a tool waits as a serialised state inside its parent's. */
function keptInRun(serialised: string): Kept[] {
  const { lastModelResponse, pendingAgentToolRuns = {} } = JSON.parse(serialised);
  return [...keptInResponse(lastModelResponse), ...Object.values<string>(pendingAgentToolRuns).flatMap(keptInRun)];
}
