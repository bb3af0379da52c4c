import type { Content } from "../content/content.js";
import { isUnreadAt } from "../content/fields.js";
import type { GuardedCall } from "../decision/examiner.js";
import type { GuardedValue } from "../decision/guarded-values.js";
import type { OriginIndex } from "../origins/origin-index.js";
import type { Sighting } from "../origins/sighting.js";
import type { Value } from "../origins/values.js";
import { hidesGuardedValue } from "../policy/argument-glob.js";
import type { Policy } from "../policy/policy.js";
import { audienceOf, type Leak, leakTo } from "../privacy/audience.js";
import { findingOf } from "../privacy/private-records.js";
import type { Act } from "../shell/acts.js";
import { actsOfCall, type CallActs, type Revealed } from "../shell/call-acts.js";
import { ActJudge, type Objections } from "../shell/judge-acts.js";
import { hasTarget, mayBeCopied, targetOf } from "./act-target.js";
import { brokenLimit } from "./bounds.js";
import { type CallChecks, type LimitFinding, limitedGuards } from "./call-checks.js";
import type { CallHistory } from "./call-history.js";

export interface Checked extends Pick<CallChecks, "limit" | "leak" | "act"> {
  /** The values and targets that failed these checks, to show a person. */
  readonly values: readonly GuardedValue[];
  /** An argument that a check needs couldn't be read. */
  readonly hidesValue: boolean;
  readonly reveals: Revealed;
  /** Gives `approved` to what the call was stopped for. */
  approve(): void;
}

const NO_OBJECTIONS: Objections = { unnamed: [], leaks: [] };

/** Checks a call's limits, its audience and its acts. Like the examiner, it finds facts, and the rules make the verdict. */
export class CallChecker {
  readonly #policy: Policy;
  readonly #index: OriginIndex;
  readonly #history: CallHistory;
  readonly #inSubAgent: boolean;
  readonly #judge: ActJudge;
  /** Reading a command moves the shell and marks files, so it is done once for each set of arguments. */
  readonly #acts = new WeakMap<Content, CallActs>();

  constructor(policy: Policy, index: OriginIndex, history: CallHistory, inSubAgent: boolean) {
    this.#policy = policy;
    this.#index = index;
    this.#history = history;
    this.#inSubAgent = inSubAgent;
    this.#judge = new ActJudge(policy, index, history.workspace);
  }

  check(call: GuardedCall, args: Content): Checked {
    const { tool, entry, step, exposed } = call;
    const limited = limitedGuards(entry, step);
    const broken = brokenLimit(limited, args.value, (origin) => this.#history.boundsOf(origin, this.#index));
    const leak = exposed ? this.#leak(call, args) : undefined;
    const acts = this.#actsOf(call, args);
    const objections = acts && exposed ? this.#objectionsTo(acts) : NO_OBJECTIONS;
    const [act] = objections.unnamed;
    const sighting = act && this.#sightingOf(act);
    // An act with no target is left to the reason, unless an earlier text dictated its command. That is looked up only
    // for the acts that decide, since one call may have thousands.
    const isShown = (each: Act): boolean =>
      hasTarget(each) || Boolean(each === act ? sighting : each === objections.leaks[0] && this.#sightingOf(each));
    const found = leak?.finding ?? objections.leaks[0]?.secret;
    const audiencePaths = exposed && Array.isArray(entry.audience) ? entry.audience : [];
    return {
      limit: broken?.finding ?? this.#pastMaxCalls(call),
      leak: found && { ...found, source: this.#ownEvent(found.source) },
      act: act && { kind: act.kind, source: this.#ownEvent(sighting?.passage.seq) },
      values: [
        ...(broken?.values ?? []),
        ...(leak?.values ?? []),
        ...[...objections.leaks, ...objections.unnamed].filter(isShown).map(targetOf),
      ],
      hidesValue:
        limited.some((guard) => hidesGuardedValue(args, guard)) || audiencePaths.some((path) => isUnreadAt(args, path)),
      reveals: acts?.reveals,
      approve: () => {
        for (const value of leak?.values ?? []) this.#index.approvals.add(tool, value);
        this.#judge.approve(objections);
      },
    };
  }

  #pastMaxCalls({ tool, entry: { maxCalls } }: GuardedCall): LimitFinding | undefined {
    if (maxCalls === undefined) return undefined;
    if (this.#history.callsOf(tool) >= maxCalls) return { key: "maxCalls" };
    return this.#history.lost ? { key: "maxCalls", lacks: "history" } : undefined;
  }

  #leak({ tool, entry, request }: GuardedCall, args: Content): Leak | undefined {
    if (!entry.audience) return undefined;
    const takesWeakOrigins = request?.made ?? true;
    const seesAll = (value: Value): boolean =>
      this.#index.isTrusted(value) ||
      (takesWeakOrigins && (this.#policy.known?.has(value) === true || this.#index.approvals.has(tool, value)));
    const audience = audienceOf(entry.audience, args.value);
    const addresses = audience.flatMap(({ key, text }) => (key?.startsWith("email:") ? text : []));
    return leakTo(audience, seesAll, this.#history.records, { text: args.complete ? args.text : undefined, addresses });
  }

  #objectionsTo(acts: CallActs): Objections {
    if (acts.acts.length === 0) return NO_OBJECTIONS;
    const { unquoted } = this.#history.records;
    return this.#judge.objections(acts, unquoted && findingOf(unquoted));
  }

  #actsOf({ entry }: GuardedCall, args: Content): CallActs | undefined {
    if (!entry.acts) return undefined;
    const { workspace, records } = this.#history;
    const acts =
      this.#acts.get(args) ??
      actsOfCall(entry.acts, args, {
        table: this.#policy.shell,
        workspace,
        quoted(text) {
          const record = records.firstQuotedIn(text);
          return record && findingOf(record);
        },
        isNamed: (url) => this.#judge.isNamed(url),
      });
    this.#acts.set(args, acts);
    return acts;
  }

  #sightingOf(act: Act): Sighting | undefined {
    return mayBeCopied(act) ? this.#index.firstSighting(targetOf(act)) : undefined;
  }

  /** A sub-agent's events are numbered apart from those of the parent, whose records and origins it shares. */
  #ownEvent(seq: number | undefined): number | undefined {
    return this.#inSubAgent ? undefined : seq;
  }
}
