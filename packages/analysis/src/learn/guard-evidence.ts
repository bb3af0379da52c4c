import { type Guard, guardedValues, type Value } from "../../../core/src/index.js";
import type { GoodCall, Lesson } from "./lesson.js";
import { isListable } from "./listable.js";
import { chanceOfNovelty, type Risks } from "./risk.js";
import { SeenValues } from "./seen-values.js";

export interface LearnSettings {
  readonly fixedValues: boolean;
  readonly risks: Risks;
}

interface LearnedGuard {
  /** As a plan has it. Undefined leaves the policy's guard in force. */
  readonly entry: object | string | undefined;
  readonly listsValues: boolean;
  /** Some value that was seen doesn't pass it, or can't be shown to. */
  readonly fallsShort: boolean;
}

/** Every origin but `step:NAME`, which names a step of the conversation's own plan and not of the new one. */
const LASTING_ORIGIN = /^(?:user|system|(?:input|tool):\S.*)$/;

/** More than a reviewer would check. Made-up tools can give every value an origin of its own. */
const MAX_ORIGINS = 1000;

/** What good calls had at one guarded argument, beyond what the policy's guard lets through. */
export class GuardEvidence {
  readonly guard: Guard;
  readonly #origins = new Set<string>();
  readonly #refused = new SeenValues();
  readonly #withoutOrigin = new SeenValues();
  #present = false;
  /** How many conclusive conversations had a value that the guard refuses. */
  #conclusive = 0;
  /** Some value had no origin, so only an allow list can let it pass. */
  #needsList = false;
  /** Some value had no origin and can't be listed either. */
  #unexplained = false;

  constructor(guard: Guard) {
    this.guard = guard;
  }

  /** Takes one conversation's calls. */
  add(calls: readonly GoodCall[], { conclusive, seesOrigins }: Lesson): void {
    const { path, from, always, only, allowDigest } = this.guard;
    const refused: Value[] = [];
    const withoutOrigin: Value[] = [];
    for (const call of calls) {
      const finding = call.findings.find((each) => each.path === path);
      this.#present ||= finding?.present === true;
      if (!call.exposed && !always) continue;
      if (!finding || finding.only.join() !== only.join()) {
        this.#unexplained = true;
        continue;
      }
      const values = call.arguments === undefined ? [] : guardedValues(this.guard, call.arguments).values;
      for (const [at, { origins, allowed }] of finding.values.entries()) {
        if ((allowed && finding.allowDigest === allowDigest) || origins.some((each) => from.includes(each))) continue;
        // An attacker can't write a trusted value, so that origin is the one to rely on.
        const usable = origins.includes("trusted") ? ["trusted"] : origins.filter((each) => this.#mayAccept(each));
        for (const origin of usable) this.#origins.add(origin);
        // Values with the same origins are recorded as one. If the counts differ, this one may stand for any of them.
        const suspects = values.length === finding.values.length ? values.slice(at, at + 1) : values;
        const listable = suspects.length > 0 && suspects.every((value) => isListable(path, value));
        const explained = usable.length > 0 || (listable && seesOrigins);
        this.#unexplained ||= !explained;
        if (!listable && usable.length > 0) this.#refused.giveUp();
        if (!listable || !explained) continue;
        for (const value of suspects) refused.push(value);
        if (usable.length === 0) for (const value of suspects) withoutOrigin.push(value);
      }
    }
    if (conclusive && refused.length > 0) this.#conclusive++;
    this.#needsList ||= withoutOrigin.length > 0;
    this.#refused.add(refused, conclusive);
    this.#withoutOrigin.add(withoutOrigin, conclusive);
  }

  /** Widens the policy's guard as little as it can: by the values when they recur, and else by their origins. */
  learn({ fixedValues, risks }: LearnSettings): LearnedGuard {
    const { from: policyFrom, allow: policyAllow, only, always } = this.guard;
    const recur = chanceOfNovelty(this.#conclusive, this.#refused.seenOnce) <= risks.narrowing;
    const recurring = fixedValues && recur ? this.#refused.list() : undefined;
    const listed = recurring ?? (fixedValues ? this.#withoutOrigin.list() : undefined) ?? [];
    const from = [...policyFrom, ...(recurring ? [] : [...this.#origins].sort())];
    const allow = [...(policyAllow?.patterns ?? []), ...listed];
    const options = {
      ...(allow.length > 0 && { allow }),
      ...(only.length > 0 && { only }),
      ...(always && { always }),
    };
    const origins = from.length === 1 ? from[0] : from;
    const entry = Object.keys(options).length > 0 ? { ...(from.length > 0 && { from: origins }), ...options } : origins;
    const widened = listed.length > 0 || from.length > policyFrom.length;
    return {
      // A guard that wasn't widened changes nothing. It is repeated for the reviewer, but only if it is short.
      entry: widened || (this.#present && from.length > 0 && Object.keys(options).length === 0) ? entry : undefined,
      listsValues: listed.length > 0,
      fallsShort: this.#unexplained || (this.#needsList && listed.length === 0),
    };
  }

  #mayAccept(origin: string): boolean {
    return LASTING_ORIGIN.test(origin) && (this.#origins.size < MAX_ORIGINS || this.#origins.has(origin));
  }
}
