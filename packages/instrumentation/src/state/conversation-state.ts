import {
  ANY_KEY,
  type Content,
  Engine,
  type InputSpec,
  LIMITS,
  readContent,
  TOO_MANY_EVENTS,
  underPolicy,
  WEIGHTS,
} from "../../../core/src/index.js";
import { report } from "../diagnostics/shielded.js";
import type { Settings } from "../settings/settings.js";
import { newHashKey } from "../spans/hasher.js";
import type { LinkState } from "../spans/links.js";
import { Recorder } from "../spans/recorder.js";
import { ModelWords } from "./model-words.js";
import type { OpenCall, RequestContext } from "./open-call.js";
import { OpenQuestions } from "./open-questions.js";
import { SeenHistory } from "./seen-history.js";
import { newSegment, type Segment } from "./segment.js";
import type { Snapshot } from "./snapshot.js";
import { underOtherPolicy } from "./waiting-call.js";

export const SUB_AGENT_DISTRUSTED = "the policy no longer trusts what a sub-agent read";

/** How a sub-agent is tied to the agent that started it. */
export interface Parent {
  readonly state: ConversationState;
  /** If not, it runs in a tool of another gate, and has a policy of its own. */
  readonly sharesGate: boolean;
  /** Tells the parent that the sub-agent read something that exposes it. */
  inherit(content: Content | undefined, reader: ConversationState): void;
}

export interface StateOptions {
  readonly settings: Settings;
  readonly id: string;
  readonly snapshot?: Snapshot;
  readonly parent?: Parent;
}

/** All that the gate knows of a conversation across its requests. Its recorder writes the engine's events as spans. */
export class ConversationState {
  readonly id: string;
  /** These three change together, in `adopt`. */
  settings: Settings;
  engine: Engine;
  recorder: Recorder;
  readonly seen: SeenHistory;
  /** A sub-agent shares these two with its parent. */
  readonly modelWords: ModelWords;
  readonly questions: OpenQuestions;
  readonly segment: Segment;
  readonly parent: Parent | undefined;
  /** The unfinished calls whose tools may have read a source that this conversation has no record of yet. */
  readonly callsHidingSource = new Set<OpenCall>();
  /** The host is done with it, so it needn't stay in memory. */
  ended = false;
  /** Why earlier turns will count as a source, unless a message history accounts for them first. */
  unaccounted: string | undefined;
  /** The digest of the token that lets the host replan. */
  replanLock: string | undefined;
  /** The segment's revision when a call last began or ended. Until one does, it is the snapshot's revision. */
  lastCallRevision: number;
  #droppedOrigins = 0;
  /** The parent's engine, whose origins this one shares. */
  #parentEngine: Engine | undefined;
  /** Roughly the bytes of its events and their content. */
  #weight: number;
  readonly #hashKey: string;
  /** The tools that the model asked for in its open turn and that haven't been called yet. */
  #announced: string[] = [];

  constructor({ settings, id, snapshot, parent }: StateOptions) {
    this.id = id;
    this.settings = settings;
    this.parent = parent;
    this.#parentEngine = parent?.state.engine;
    this.engine = new Engine(settings.policy, { state: snapshot?.engine, parent: this.#parentEngine });
    const { graph } = this.engine.log;
    this.segment = newSegment(snapshot && { segment: snapshot.segment, seq: graph.events.length });
    this.lastCallRevision = this.segment.revision;
    this.#weight = snapshot?.weight ?? WEIGHTS.conversation;
    this.#hashKey = snapshot?.hashKey ?? (parent ? parent.state.#hashKey : newHashKey());
    this.replanLock = snapshot?.replanLock;
    this.seen = new SeenHistory(snapshot?.ledger);
    this.modelWords = parent?.state.modelWords ?? new ModelWords(snapshot?.modelWords);
    this.questions = parent?.state.questions ?? new OpenQuestions();
    this.recorder = this.#newRecorder(snapshot?.links);
  }

  /**
   * Brings it under another policy, as a snapshot would be. It stays the same object, so that a tool which is still
   * running records its result here. Returns why earlier turns must count as a source, if they must.
   */
  adopt(settings: Settings): string | undefined {
    const { state, subAgentExposed } = underPolicy(this.engine.state(), settings.policy);
    this.engine = new Engine(settings.policy, { state, parent: this.#parentEngine });
    this.settings = settings;
    this.recorder = this.#newRecorder(this.recorder.links.state());
    this.#droppedOrigins = this.engine.droppedOrigins;
    this.seen.reviseDormant((call) => underOtherPolicy(state, call));
    return subAgentExposed ? SUB_AGENT_DISTRUSTED : undefined;
  }

  /**
   * A sub-agent may outlive its parent's request. The two share origins, so it has to take the parent's next policy.
   */
  followParent(request: RequestContext): void {
    const above = this.parent?.state;
    above?.followParent(request);
    if (!above || above.engine === this.#parentEngine) return;
    this.#parentEngine = above.engine;
    const wasExposed = this.engine.log.exposedByNextTurn;
    this.adopt(this.parent?.sharesGate ? above.settings : this.settings);
    // What the two passed to each other was taken for trusted.
    if (!wasExposed && [this, above].some(({ engine }) => engine.log.exposedByNextTurn))
      this.lose(request, "the policy changed while a sub-agent ran");
  }

  #newRecorder(links: LinkState | undefined): Recorder {
    const { settings, id: conversationId, segment, engine } = this;
    const parentConversationId = this.parent?.state.id;
    return new Recorder({
      settings,
      conversationId,
      parentConversationId,
      segment,
      engine,
      hashKey: this.#hashKey,
      links,
    });
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return this.#weight + this.engine.indexWeight;
  }

  /** It takes no more events, so no call can be judged. Nor can a sub-agent's, which inherits what was read. */
  get full(): boolean {
    return this.engine.log.length >= LIMITS.eventsPerConversation || this.parent?.state.full === true;
  }

  /** Whether a user's message is a source by the policy. A sub-agent's user is its parent. */
  get distrustsUser(): boolean {
    return !this.parent && this.settings.policy.inputs.user === "untrusted";
  }

  /** `fromParent` marks what a sub-agent's parent wrote, which the parent needn't inherit back. */
  input(request: RequestContext, spec: InputSpec, fromParent = false): void {
    if (this.full) this.overflow(request, spec.content);
    else this.#record(request, spec, fromParent);
  }

  /**
   * Call it for an event that there is no room for. The first such event is recorded as lost turns, which are a source.
   */
  overflow(request: RequestContext, content?: Content): void {
    this.settings.metrics.reached("events");
    const last = this.engine.log.graph.events.at(-1);
    if (last?.kind !== "input" || last.role !== "lost") {
      report(`conversation ${this.id} stays shut: ${TOO_MANY_EVENTS}`);
      this.#record(request, { role: "lost", content: readContent(null) }, false);
    } else if (content) this.parent?.inherit(content, this);
  }

  #record(request: RequestContext, spec: InputSpec, fromParent: boolean): void {
    const event = this.engine.input(spec);
    // These match every identifier by their nature, not because a limit was reached.
    const unread = event.role === "lost" || event.role === "attachment";
    this.changed(spec.content, unread ? [] : event.identifiers);
    if (spec.content && event.role !== "content") this.seen.note(spec.content.text, event.turn);
    if (spec.content && (event.role === "system" || event.role === "user") && this.distrustsUser)
      this.seen.noteRole(event.role, spec.content.text, event.turn);
    if (spec.content && event.role === "agent" && !fromParent) this.seen.noteHearsay(spec.content.text, event.turn);
    this.recorder.input(request.span, event, spec);
    if (event.trust === "untrusted" && !fromParent) this.exposedBy(request, spec.content);
  }

  /** Tells of a source or a tool's error to what encloses it: the parent agent, and the calls that are running it. */
  exposedBy(request: RequestContext, content: Content | undefined): void {
    this.parent?.inherit(content, this);
    for (const call of request.enclosingCalls()) call.noteSourceIn(this);
  }

  /**
   * Any of the `callsHidingSource` may have started the present work through a queue, which hides its async context.
   */
  showHiddenSources(): void {
    for (const call of this.callsHidingSource) call.showSource();
  }

  /** Records, as a source, that something happened which the gate didn't see. */
  lose(request: RequestContext, why: string, argumentsKnown = false): void {
    report(`conversation ${this.id} counts as exposed: ${why}`);
    this.settings.metrics.lost();
    this.input(request, { role: "lost", content: readContent(null), argumentsKnown });
  }

  /** No history has accounted for the earlier turns in time, so they now count as a source. */
  countUnaccounted(request: RequestContext): void {
    const { unaccounted } = this;
    this.unaccounted = undefined;
    if (unaccounted !== undefined) this.lose(request, unaccounted);
  }

  modelTurn(
    request: RequestContext,
    { model, calls = [], handover }: { model?: string; calls?: readonly string[]; handover?: boolean },
  ): void {
    this.countUnaccounted(request);
    if (this.full) {
      this.overflow(request);
      return;
    }
    const event = this.engine.modelTurn();
    this.#announced = [...calls];
    this.changed();
    this.recorder.modelTurn(request.span, event, { model, handover });
  }

  /** Until the conversation is exposed, nothing that its model writes can have come from an attacker. */
  modelSaid(text: string): void {
    if (text.trim() === "" || !this.engine.log.exposedByNextTurn) return;
    const content = readContent(text);
    this.modelWords.add(content);
    this.changed(content);
  }

  /** Notes a key with the present turn, and says whether it is new. */
  noteOnce(key: string): boolean {
    if (this.seen.turnOf(key) !== undefined) return false;
    this.seen.note(key, this.engine.log.turns);
    return true;
  }

  /** Whether that key was noted before a model turn began. A sub-agent inherits what its parent had read. */
  wasRecordedBefore(key: string, turn: number): boolean {
    if ((this.seen.turnOf(key) ?? turn) < turn) return true;
    return this.parent?.state.wasRecordedBefore(key, Number.POSITIVE_INFINITY) ?? false;
  }

  /** Whether `modelTurn` said that the model asked for this tool, and that call hasn't been made. */
  isAnnounced(tool: string): boolean {
    return this.#announced.includes(tool);
  }

  /** Like `isAnnounced`, and counts the call as made. */
  claimAnnounced(tool: string): boolean {
    const index = this.#announced.indexOf(tool);
    if (index >= 0) this.#announced.splice(index, 1);
    // A call that wasn't asked for means that the model has spoken again unseen.
    else this.#announced = [];
    if (this.engine.log.needsTurn(true)) this.#announced = [];
    return index >= 0;
  }

  /** Like `changed`, for a call or its result. A sub-agent's calls use its parent's plan. */
  called(content: Content, identifiers: readonly string[] | undefined): void {
    this.changed(content, identifiers);
    for (let at: ConversationState | undefined = this; at; at = at.parent?.state)
      at.lastCallRevision = at.segment.revision;
  }

  /** Notes a change, with the content that it took in and the identifiers that were found there. */
  changed(content?: Content, identifiers: readonly string[] = []): void {
    const { metrics } = this.settings;
    // A file is unread too, but is ordinary work and no cause for an alert.
    if (content?.hidesText) metrics.reached("content");
    else if (content?.complete !== false && identifiers.at(-1) === ANY_KEY) metrics.reached("identifiers");
    if (this.engine.droppedOrigins > this.#droppedOrigins) metrics.reached("origins");
    this.#droppedOrigins = this.engine.droppedOrigins;
    this.segment.revision++;
    if (this.full) return;
    const characters = content?.text.length ?? 0;
    const taken = WEIGHTS.character * characters + WEIGHTS.identifier * identifiers.length;
    this.#weight += WEIGHTS.event + taken;
    // What a sub-agent reads outlives it, in the origins that it shares.
    for (let above = this.parent?.state; above; above = above.parent?.state) above.#weight += taken;
  }

  snapshot(): Snapshot {
    const { id, segment } = this;
    return {
      id,
      segment,
      policyHash: this.settings.policy.hash,
      weight: this.#weight,
      hashKey: this.#hashKey,
      engine: this.engine.state(),
      replanLock: this.replanLock,
      ledger: this.seen.state(),
      modelWords: this.modelWords.state(),
      links: this.recorder.links.state(),
    };
  }
}
