import type { Content } from "../content/content.js";
import { type GuardedCall, UNREAD_ARGUMENTS } from "../decision/examiner.js";
import type { InputEvent, Outcome, ResultEvent } from "../graph/events.js";
import type { OriginIndex } from "../origins/origin-index.js";
import { caseOfCall, casesFitting, entryFor, entryForResult } from "../policy/cases.js";
import type { Policy } from "../policy/policy.js";
import type { ToolPolicy } from "../policy/tool-policy.js";
import { secretLines } from "../privacy/secret-lines.js";
import { alreadySplit, placedAt, type UnsplitRecords, unsplit } from "../privacy/unsplit-records.js";
import { SmallMap } from "../small-map.js";
import { CallChecker, type Checked } from "./call-checker.js";
import { type CallChecks, checksBasis, limitedGuards } from "./call-checks.js";
import { CallHistory } from "./call-history.js";
import type { CheckedCall, CheckerState } from "./checker-state.js";

/** The trusted input of this name gives a coding agent's workspace. */
const WORKSPACE_INPUT = "workspace";

/** A tool's entry for one call. */
export interface ChosenEntry {
  readonly entry: ToolPolicy;
  /** The cases that the arguments fit. Undefined if the arguments don't show. */
  readonly fitting: readonly number[] | undefined;
}

const NO_CASES: readonly number[] = [];

/** Follows a conversation for the keys that go beyond origins: `cases`, limits, private data, `shell` and `acts`. */
export class Checker {
  readonly history: CallHistory;
  readonly #policy: Policy;
  readonly #index: OriginIndex;
  readonly #inSubAgent: boolean;
  readonly #parent: Checker | undefined;
  readonly #open: SmallMap<CheckedCall>;
  /** The private content of results that have come and have no place yet, by their calls. */
  #waiting: Map<number, UnsplitRecords> | undefined;
  #callChecker: CallChecker | undefined;

  /** A sub-agent's checker shares the history of its `parent`. */
  constructor(policy: Policy, index: OriginIndex, state: CheckerState | undefined, parent: Checker | undefined) {
    this.#policy = policy;
    this.#index = index;
    this.#inSubAgent = parent !== undefined;
    this.#parent = parent;
    this.history = parent?.history ?? new CallHistory(policy, state);
    this.#open = new SmallMap(state?.open.map(([seq, call]) => [seq, { ...call, records: undefined }]));
    for (const [seq, { records }] of state?.open ?? []) if (records) this.#wait(seq, alreadySplit(records));
  }

  /** `readers` is given for private content. */
  input(
    { role, name, trust, seq }: InputEvent,
    content: Content | undefined,
    readers: readonly string[] | undefined,
  ): void {
    const { history } = this;
    if (role === "lost") history.lose();
    if (readers) {
      this.#count(seq, unsplit(name ?? "an input", content, [...readers]));
    } else if (trust === "trusted" && content && !this.#inSubAgent) {
      if (role === "content" && name === WORKSPACE_INPUT) history.workspace.name(content.text);
      if (role === "system" && this.#policy.hasActs) history.workspace.nameFromPrompt(content.text);
    }
  }

  entryOf(name: string, args: Content | undefined): ChosenEntry {
    const tool = this.#policy.tool(name);
    if (!tool.hasCases) return { entry: tool, fitting: NO_CASES };
    const fitting = args && casesFitting(tool, args);
    return { entry: fitting ? entryFor(tool, caseOfCall(tool, fitting)) : tool, fitting };
  }

  /**
   * Checks a call, each time that it is judged. It has no `checks` if its entry needs none, or its arguments are
   * missing.
   */
  call(
    seq: number,
    call: GuardedCall,
    { fitting }: ChosenEntry,
    args: Content | undefined,
  ): { checks?: CallChecks; failure?: string } {
    const { tool, entry, step } = call;
    this.#release(seq, tool);
    for (let above = this.#parent; above; above = above.#parent) above.#countWaitingRecords();
    const basis = this.#policy.checksBasis;
    const needsChecks =
      entry.hasCases ||
      entry.audience ||
      entry.acts ||
      entry.maxCalls !== undefined ||
      limitedGuards(entry, step).length > 0;
    if (!needsChecks || !args) {
      this.#open.set(seq, { basis, fitting, admitted: false, reveals: entry.acts && "all" });
      return {};
    }
    const { limit, leak, act, hidesValue, reveals } = this.#calls.check(call, args);
    this.#open.set(seq, { basis, fitting, admitted: false, reveals });
    if (!fitting && entry.casesChangeCalls) return { failure: UNREAD_ARGUMENTS };
    const index = fitting && caseOfCall(this.#policy.tool(tool), fitting);
    const checks = { basis: checksBasis(this.#policy, step), case: index, limit, leak, act };
    return hidesValue ? { checks, failure: UNREAD_ARGUMENTS } : { checks };
  }

  /** Checks a call that was judged already, to explain or approve it. */
  again(call: GuardedCall, args: Content): Checked {
    return this.#calls.check(call, args);
  }

  /** Whether the result that this open call has yet to give would show a secret, by the files or variables that it reads. */
  revealsSecret(seq: number): boolean {
    return this.#open.get(seq)?.reveals !== undefined;
  }

  /** Counts the call at once, so that calls which run together can't pass `maxCalls` between them. */
  admit(seq: number, tool: string): void {
    const open = this.#open.get(seq);
    if (!open || open.admitted) return;
    open.admitted = true;
    this.history.count(tool, 1);
  }

  /** Keeps what is private in a result, and returns the entry that holds for it. An error can hold private data too. */
  resultArrived(
    seq: number,
    name: string,
    outcome: Outcome,
    content: Content | undefined,
    hearsay: boolean,
  ): ToolPolicy {
    const tool = this.#policy.tool(name);
    const open = this.#open.get(seq) ?? { basis: "", admitted: false };
    const fitting = open.basis === this.#policy.checksBasis ? open.fitting : undefined;
    // Whoever wrote hearsay or an error could have chosen its case and its readers.
    const believed = outcome === "ok" && !hearsay ? content : undefined;
    const entry = tool.hasCases && fitting ? entryForResult(tool, fitting, believed) : tool;
    if (outcome === "stopped") return entry;
    this.history.noteResult(name, tool.basis.privacy);
    if (entry.private || open.reveals || (entry.acts && !fitting)) {
      const secret = open.reveals === "some" && !entry.private && fitting ? content && secretLines(content) : content;
      this.#open.set(seq, open);
      this.#wait(seq, unsplit(name, secret, believed ? entry.readers : [], entry.format));
      if (this.#inSubAgent) this.#countWaitingRecords();
    }
    return entry;
  }

  /** A result counts only once it has its place, when the model can have seen it. A call that never ran isn't counted. */
  resultPlaced({ call, seq, tool, outcome }: ResultEvent): void {
    if (outcome === "stopped") this.#release(call, tool);
    const content = this.#waiting?.get(call);
    if (content) this.#count(seq, content);
    this.#waiting?.delete(call);
    this.#open.delete(call);
  }

  state(): CheckerState {
    const open = Array.from(
      this.#open,
      ([seq, call]) => [seq, { ...call, records: this.#waiting?.get(seq)?.split(true) }] as const,
    );
    return { ...this.history.state(), open };
  }

  /** Made on first use, since many conversations have no call to check. */
  get #calls(): CallChecker {
    this.#callChecker ??= new CallChecker(this.#policy, this.#index, this.history, this.#inSubAgent);
    return this.#callChecker;
  }

  /** Code can hand a result to another agent before the model that asked for it has seen it. */
  #countWaitingRecords(): void {
    if (!this.#waiting) return;
    for (const [seq, content] of [...this.#waiting].sort(([a], [b]) => a - b)) this.#count(seq, content);
    this.#waiting = undefined;
  }

  #wait(call: number, content: UnsplitRecords): void {
    this.#waiting ??= new Map();
    this.#waiting.set(call, content);
  }

  #release(seq: number, tool: string): void {
    const open = this.#open.get(seq);
    if (!open?.admitted) return;
    open.admitted = false;
    this.history.count(tool, -1);
  }

  #count(seq: number, content: UnsplitRecords): void {
    // Records are shared with the parent, to which the number of a sub-agent's event would mean another event.
    this.history.records.add(placedAt(this.#inSubAgent ? undefined : seq, content));
  }
}
