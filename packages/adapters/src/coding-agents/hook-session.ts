import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { type Gate, type GatedCall, GatedRun, UNSEEN } from "../../../instrumentation/src/index.js";
import type { CodingAgent, Stop } from "./coding-agent.js";
import { fieldsOf } from "./event-fields.js";
import type { HookCall, HookEvent, HookResult } from "./hook-event.js";
import { denial, question } from "./stops.js";

/** Arguments that may come back as a prompt, as when the model schedules one or writes to another agent. */
const PROMPT_ARGUMENTS = ["prompt", "message"];
const HAD_PROMPT = "hook\nprompt";

/** The state that a session's earlier events have stored. */
export interface Earlier {
  /** Undefined if the session has no usable snapshot. */
  readonly snapshot: string | undefined;
  /** A hook failed or was killed before it had recorded its event. */
  readonly droppedEvent: boolean;
}

/**
 * Takes one event into its session, as one request of a conversation. Sub-agents' events carry their session's id, so
 * all its agents share one graph. The gate needs a `snapshotSecret`.
 */
export function takeEvent(
  gate: Gate,
  agent: CodingAgent,
  event: HookEvent,
  { snapshot, droppedEvent }: Earlier,
): { readonly snapshot: string; readonly stop: Stop | undefined } {
  const continued = !(event.kind === "start" && event.isNew);
  const run = GatedRun.join(gate, { id: event.sessionId, resume: snapshot, continued, agent: agent.name });
  try {
    const session = new HookSession(run, agent);
    if (run.remember("hook\nworkspace")) run.conversation.trusted(event.cwd, { name: "workspace" });
    if (droppedEvent) session.coverDroppedEvent();
    const stop = session.take(event);
    return { snapshot: run.conversation.snapshot(), stop };
  } finally {
    run.close();
  }
}

class HookSession {
  readonly #run: GatedRun;
  readonly #agent: CodingAgent;

  constructor(run: GatedRun, agent: CodingAgent) {
    this.#run = run;
    this.#agent = agent;
  }

  take(event: HookEvent): Stop | undefined {
    switch (event.kind) {
      case "call":
        // Every session starts with a prompt. If none was recorded, the hook that got it must have failed.
        if (this.#run.remember(HAD_PROMPT)) this.#run.attach("dropped_event");
        if (this.#agent.tellsShellFolder && isAbsolute(event.cwd)) this.#run.startsIn(event.cwd);
        return this.#judge(event.call, event.personAnswers);
      case "result":
        this.#finish(event.result, event.personAnswers);
        break;
      case "batch":
        for (const result of event.results) if (!this.#hasResult(result.call)) this.#finish(result);
        break;
      case "start":
        if (isAbsolute(event.cwd) && this.#hasInstructions(event.cwd)) this.#run.attach("instructions");
        break;
      case "prompt":
        this.#run.remember(HAD_PROMPT);
        this.#endOpenCalls();
        this.#run.prompt(event.messages);
        break;
      case "answer":
        this.#endOpenCalls();
        this.#run.modelTurn({});
    }
    return undefined;
  }

  /**
   * Assumes the worst of an event that a hook failed to record: it may have been any open call's result, or a prompt
   * with a file.
   */
  coverDroppedEvent(): void {
    this.#giveUpOnResults();
    this.#run.attach("dropped_event");
  }

  #judge({ id = randomUUID(), tool, arguments: args }: HookCall, personAnswers = false): Stop | undefined {
    // A call with no result yet may be running beside this one. But the model may also have read a result that had no
    // event, as after a failed MCP call in Codex, and nothing tells the two apart.
    const withSecrets = this.#agent.hidesResults === true;
    for (const [name, open] of this.#run.waitingCalls())
      if (name.id !== id && this.#run.remember(`hook\nunreported\n${name.id}`)) open.showUnseenResult({ withSecrets });

    const call = this.#run.call({ id, tool, arguments: args });
    for (const text of PROMPT_ARGUMENTS.map((key) => fieldsOf(args)[key]))
      if (typeof text === "string") this.#run.modelSaid(text);
    if (this.#agent.asks) call.defer();
    else call.noteNobodyToAsk();
    if (call.pending) return question(call, personAnswers);
    if (!call.tryBegin()) return denial(call);
    // The result will come to another hook process, so the call waits in the snapshot.
    call.pause();
    return undefined;
  }

  #finish({ call: reported, outcome, content = UNSEEN, mark }: HookResult, personAnswers = false): void {
    const name = { ...reported, id: reported.id ?? this.#idOf(reported) ?? randomUUID() };
    if (!this.#run.knows(name)) this.#run.ranByProvider(name, { outcome, content, mark });
    else if (this.#run.hasResultOf(name)) {
      // The call already has an outcome: it ran although it was stopped, or the gate had given up on its result. The
      // result is recorded as a new call, since that is the only way for it to still count as private.
      this.#run.ranByProvider({ ...name, id: randomUUID() }, { outcome, content, mark: "source" });
    } else {
      // Another hook or the person may have changed the arguments, which voids an approval.
      const call = this.#run.call(name);
      if (outcome === "stopped") call.answer(false);
      else if (personAnswers) approve(call);
      if (mark) call.distrust(mark === "hearsay" ? mark : "source");
      call.finish(outcome, content);
    }
  }

  #hasResult({ id, tool }: HookCall): boolean {
    return id !== undefined && this.#run.hasResultOf({ id, tool });
  }

  /** With no ids, a result belongs to the oldest open call that has its tool and its arguments. */
  #idOf({ tool, arguments: args }: HookCall): string | undefined {
    return this.#run.waitingCalls().find(([name, call]) => name.tool === tool && call.hasArguments(args))?.[0].id;
  }

  #endOpenCalls(): void {
    // An agent that asks reports each call that ran, and sends no event for a no. So a question that is still open was
    // declined.
    for (const [, call] of this.#run.waitingCalls()) if (call.pending) call.refuse();
    this.#giveUpOnResults();
  }

  /** A person may have declined these calls, but they may also have run, so each counts as having shown anything. */
  #giveUpOnResults(): void {
    for (const [, call] of this.#run.waitingCalls()) {
      call.countAsSource();
      call.finish("error", UNSEEN);
    }
  }

  #hasInstructions(folder: string): boolean {
    if (this.#agent.instructionFiles.some((file) => existsSync(join(folder, file)))) return true;
    return dirname(folder) !== folder && this.#hasInstructions(dirname(folder));
  }
}

/** A call that was asked about has run, so the answer was yes. Beginning it gives its targets the origin `approved`. */
function approve(call: GatedCall): void {
  if (!call.pending) return;
  call.answer(true);
  if (call.mayRun) call.tryBegin();
}
