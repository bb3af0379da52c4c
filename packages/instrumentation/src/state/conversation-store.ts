import { LRUCache } from "lru-cache";
import { compilePlan, keptIn, LIMITS, limitText, type Plan } from "../../../core/src/index.js";
import type { ConversationOptions } from "../settings/options.js";
import type { Settings, SettingsSource } from "../settings/settings.js";
import { ConversationState } from "./conversation-state.js";
import { ForgottenIds, generateId } from "./forgotten-ids.js";
import { DIVERGED, resumeSnapshot } from "./resume.js";
import { includes } from "./segment.js";
import { openSnapshot, type Snapshot } from "./snapshot.js";

/** Plans with no step, which stop every call that they cover. One replaces a plan that was dropped from memory. */
const lostPlans = new Map<Plan["covers"], Plan>();

export function isLostPlan(plan: Plan): boolean {
  return lostPlans.get(plan.covers) === plan;
}

export interface Opened {
  readonly state: ConversationState;
  /** Why earlier turns can't be accounted for, if they can't. */
  readonly lost?: string | undefined;
  /** What those turns handed to tools is on record all the same. */
  readonly argumentsKnown?: boolean;
}

/** The conversations in memory. One in use is never evicted, and an evicted one is never taken for new. */
export class ConversationStore {
  readonly #gate: SettingsSource;
  /** `users` counts all that hold the conversation: its open `requests`, and tools or streams that outlive them. */
  readonly #inUse = new Map<string, { readonly state: ConversationState; users: number; requests: number }>();
  readonly #idle: LRUCache<string, ConversationState>;
  readonly #forgotten = new ForgottenIds();

  constructor(gate: SettingsSource) {
    this.#gate = gate;
    this.#idle = new LRUCache({
      max: gate.settings.maxIdleConversations,
      maxSize: LIMITS.idleBytes,
      sizeCalculation: ({ weight }) => weight,
      dispose: (state, _, reason) => reason === "evict" && this.#evict(state),
    });
  }

  get #settings(): Settings {
    return this.#gate.settings;
  }

  /** Finds, resumes or starts a new request's conversation, and holds it until `close`. @throws RangeError */
  open(options: ConversationOptions): Opened {
    if (this.#inUse.size < LIMITS.openConversations || this.#inUse.has(options.id ?? ""))
      return this.#acquire(options, 1);
    this.#settings.metrics.reached("conversations");
    throw new RangeError(
      `The gate has reached its limit of ${limitText("openConversations")} open conversations. ` +
        "Look for requests or tools that never finish.",
    );
  }

  /** Holds a conversation that has had a request, until `release`. A tool that is running is never refused. */
  hold(id: string): Opened {
    const entry = this.#inUse.get(id);
    if (!entry) return this.#acquire({ id, continued: true }, 0);
    entry.users++;
    return entry;
  }

  /** Ends what `open` began. */
  close(state: ConversationState): void {
    const entry = this.#inUse.get(state.id);
    if (entry) entry.requests--;
    this.release(state);
  }

  release(state: ConversationState): void {
    const entry = this.#inUse.get(state.id);
    if (!entry || --entry.users > 0) return;
    this.#inUse.delete(state.id);
    if (state.ended) {
      this.#forget(state);
      return;
    }
    this.#idle.set(state.id, state);
    // The cache also refuses an entry that is over its size alone.
    if (!this.#idle.has(state.id)) this.#evict(state);
  }

  /** Gives an id to a sub-agent, whose turns the store doesn't keep, and says whether the id has had turns before. */
  lend(id: string): boolean {
    const inUse = this.#inUse.get(id)?.state;
    const idle = this.#idle.peek(id);
    if (idle) this.#forget(idle);
    const known = inUse !== undefined || this.#idle.delete(id) || this.#forgotten.has(id);
    if (inUse) inUse.ended = true;
    this.#forgotten.add(id);
    return known;
  }

  #acquire({ id: given, resume, continued }: ConversationOptions, newRequests: 0 | 1): Opened {
    const { snapshotSecrets, checksSnapshotShape } = this.#settings;
    const opened = resume ? openSnapshot(resume, snapshotSecrets, checksSnapshotShape) : undefined;
    const readable = opened && !("problem" in opened) ? opened : undefined;
    const id = given ?? readable?.id ?? generateId();
    const snapshot = readable?.id === id ? readable : undefined;
    const { state: inMemory = this.#idle.peek(id), users = 0, requests = 0 } = this.#inUse.get(id) ?? {};
    // Requests that overlap share one engine, and an open one must not change its policy half-way.
    const isStale = inMemory && inMemory.settings !== this.#settings && requests === 0;
    const distrusted = isStale ? inMemory.adopt(this.#settings) : undefined;

    let result: Opened;
    if (snapshot) result = this.#reconcile(snapshot, inMemory);
    else {
      const problem = opened && ("problem" in opened ? opened.problem : "it belongs to another conversation");
      const hadTurns = continued || (given === id && this.#forgotten.has(id));
      const missing =
        !inMemory && hadTurns ? "its earlier turns are not in memory, and no snapshot was given" : undefined;
      result = {
        state: inMemory ?? this.#startOver(id, hadTurns),
        lost: problem ? `its snapshot can't be used: ${problem}` : missing,
      };
    }
    this.#idle.delete(id);
    this.#inUse.set(id, { state: result.state, users: users + 1, requests: requests + newRequests });
    return distrusted ? { state: result.state, lost: result.lost ?? distrusted } : result;
  }

  #forget({ id, engine }: ConversationState): void {
    const { plan } = engine.progress;
    this.#forgotten.add(id);
    if (plan) this.#forgotten.add(`${plan.covers}\n${id}`);
  }

  /** A conversation that had a plan mustn't come back under the policy alone, which may allow more. */
  #startOver(id: string, hadTurns: boolean): ConversationState {
    const state = new ConversationState({ settings: this.#settings, id });
    const covers = (["all", "sensitive"] as const).find(
      (each) => hadTurns && this.#forgotten.wasAdded(`${each}\n${id}`),
    );
    state.engine.progress.adopt(
      covers && keptIn(lostPlans, covers, () => compilePlan({ name: "lost", covers, steps: {} })),
    );
    return state;
  }

  #evict(state: ConversationState): void {
    this.#forget(state);
    this.#settings.metrics.evicted();
  }

  /** Takes whichever of the snapshot and the memory knows more, so that an old snapshot can't undo what was read. */
  #reconcile(stored: Snapshot, inMemory: ConversationState | undefined): Opened {
    if (inMemory && includes(inMemory.segment, stored.segment)) return { state: inMemory };
    if (inMemory && this.#inUse.has(stored.id)) return { state: inMemory, lost: DIVERGED };
    const abandoned = inMemory && !includes(stored.segment, inMemory.segment) ? inMemory : undefined;
    const { snapshot, ...losses } = resumeSnapshot(stored, this.#settings.policy, abandoned);
    return { state: new ConversationState({ settings: this.#settings, id: snapshot.id, snapshot }), ...losses };
  }
}
