import {
  countOf,
  isGlob,
  keptIn,
  own,
  Policy,
  type PolicyInput,
  plainText,
  type ResultFormat,
  type ToolPolicyInput,
} from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { canBeListed } from "../draft/draft.js";
import { sortedByKey } from "../text/order.js";
import { profileOf, type ToolProfile } from "../tools/tool-profile.js";
import type { SurveyedTool, ToolSurvey } from "../tools/tool-survey.js";
import { variantsOf } from "../variants.js";
import { trialGuards } from "./doubtful-arguments.js";
import { type ListedTarget, listTargets } from "./known-targets.js";
import { type Flow, flowsIn, mayLeakThrough, withoutCostlyGuesses } from "./leak-guesses.js";
import { type Asked, lessonOf, PARTLY_READ, type ToolUse } from "./lesson.js";
import { candidatesOf, withListedValues } from "./listed-values.js";
import { Requests } from "./requests.js";
import { fitEntry, guessEntry, type LearnedTool, toInput } from "./tool-entry.js";
import { type FallbackEntry, fallbackEntries, isFallback } from "./unseen-tools.js";
import { SAMPLE_SIZE, UseSamples } from "./use-samples.js";

/** What was learned. It adds to the user's own policy. */
export interface Learned {
  readonly tools: readonly LearnedTool[];
  readonly known: readonly ListedTarget[];
  readonly fallbacks: readonly FallbackEntry[];
  /** The value to write for `gate.leak`, if any. */
  readonly leak?: "quoted" | undefined;
}

/** Keeps memory bounded where conversations leak from many different sets of tools. */
const MAX_TRIAL_POLICIES = 50;

/**
 * Guesses an entry for each surveyed tool that `base` has none for. It then replays one good conversation after another
 * under those guesses, and keeps what each tool was given in the first of them. So they must come in a random order.
 */
export class PolicyLearner {
  readonly #base: Policy;
  readonly #written: PolicyInput;
  readonly #fixedValues: boolean;
  readonly #guessesLeaks: boolean;
  readonly #leak: Learned["leak"];
  readonly #surveyed: ToolSurvey["tools"];
  readonly #profiles: readonly ToolProfile[];
  readonly #usualFormat: ResultFormat;
  readonly #guesses: readonly LearnedTool[];
  readonly #guessedPolicy: Policy;
  readonly #trials = new Map<string, ReadonlySet<string>>();
  /** What the users of the first conversations wrote, and what would leak there. */
  readonly #sample: { asked: Asked; flows: Flow[] }[] = [];
  readonly #uses = new UseSamples();
  #conversations = 0;
  #partlyRead = 0;
  readonly #leakPolicies = new Map<string, Policy>();

  /** `written` is `base` as its file has it, with `extends`. */
  constructor(survey: ToolSurvey, base: Policy, written: PolicyInput, fixedValues: boolean) {
    this.#base = base;
    this.#written = written;
    this.#fixedValues = fixedValues;
    this.#surveyed = survey.tools;
    const tools = sortedByKey(survey.tools).flatMap(([, tool]) =>
      isReal(tool) ? { ...tool, profile: profileOf(tool) } : [],
    );
    this.#profiles = tools.map(({ profile }) => profile);
    this.#usualFormat = usualFormatOf(this.#profiles);
    this.#guesses = tools.flatMap(({ name, profile, answered, conversations }) => {
      const { entry: glob } = base.tool(name);
      if (glob !== undefined && !isFallback(glob)) return [];
      const { action, mode } = base.input.tools?.[glob ?? ""] ?? {};
      // A tool that acts, and has only ever said "done", has no fields.
      const entry = guessEntry(profile, profile.acts && answered ? "text" : this.#usualFormat);
      return {
        profile,
        entry: { ...entry, inherited: { ...(action && { action }), ...(mode && { mode }) } },
        support: conversations,
      };
    });
    this.#guessesLeaks = this.#guesses.some(({ entry }) => entry.private ?? entry.audience);
    // Under `read`, an agent that has read two mails can answer neither.
    this.#leak = this.#guessesLeaks && !reliesOnLeak(base) ? "quoted" : undefined;
    const onTrial = this.#guesses.map((tool) => {
      const { profile, entry } = tool;
      const trials = trialGuards(profile);
      this.#trials.set(profile.name, new Set(trials.map(([path]) => path)));
      const guards = entry.guards && new Map([...entry.guards, ...trials]);
      return { ...tool, entry: { ...entry, guards, private: undefined, audience: undefined } };
    });
    this.#guessedPolicy = this.policyOf({ tools: onTrial, known: [], fallbacks: [] });
  }

  add(conversation: StoredConversation): void {
    const isSampled = ++this.#conversations <= SAMPLE_SIZE;
    if (!isSampled && !conversation.steps.some((step) => step.kind === "call" && this.#needsUsesOf(step.tool))) return;
    const { asked, uses, isWhole } = lessonOf(
      conversation,
      this.#guessedPolicy,
      (tool, guard) => this.#trials.get(tool)?.has(guard) ?? false,
    );
    if (!isWhole) this.#partlyRead++;
    if (isSampled) this.#sample.push({ asked, flows: this.#flowsIn(conversation, [...uses.keys()]) });
    for (const [tool, use] of uses) if (this.#needsUsesOf(tool)) this.#uses.add(tool, use);
  }

  sampledKeys(): string[] {
    return this.#sample.map(({ asked }) => asked.key);
  }

  /** Says where less than the whole input was learned from. */
  warnings(): string[] {
    const warnings: string[] = [];
    if (this.#conversations > this.#uses.size) {
      const sample = countOf(this.#uses.size, "conversation");
      warnings.push(
        `values and words were learned from a sample of at most ${sample} for each tool, and the counts under known are from those; the cost was measured on all`,
      );
    }
    if (this.#partlyRead > 0)
      warnings.push(`learned from only part of ${countOf(this.#partlyRead, "conversation")}: ${PARTLY_READ}`);
    return warnings;
  }

  /** Learns from the conversations whose keys `isIncluded` picks. */
  learn(isIncluded: (key: string) => boolean = () => true): Learned {
    const learned = this.#learnGuards(isIncluded);
    const conversations = this.#sample.flatMap(({ asked, flows }) => (isIncluded(asked.key) ? [flows] : []));
    const tools = withoutCostlyGuesses(learned.tools, conversations, this.policyOf(learned).known);
    return { ...learned, tools, leak: this.#leak };
  }

  /** A made-up name may match a glob, but isn't in the survey, so that the number of samples is bounded. */
  #needsUsesOf(tool: string): boolean {
    if (!this.#surveyed.has(tool) || !this.#uses.hasRoomFor(tool)) return false;
    const { entry, sensitive } = this.#guessedPolicy.tool(tool);
    return entry !== undefined && sensitive;
  }

  #flowsIn(conversation: StoredConversation, sinks: readonly string[]): Flow[] {
    const mayLeak = this.#guessesLeaks && sinks.some((tool) => mayLeakThrough(tool, this.#leakPolicy([])));
    return mayLeak ? flowsIn(conversation, (sources) => this.#leakPolicy(sources)) : [];
  }

  #learnGuards(isIncluded: (key: string) => boolean): Learned {
    const all = this.#sample.flatMap(({ asked }) => (isIncluded(asked.key) ? asked : []));
    const requests = new Requests(all, this.#fixedValues);
    const uses = new Map(
      [...this.#uses.byTool].map(([tool, sample]) => [
        tool,
        sample.filter(({ conversation }) => isIncluded(conversation.key)),
      ]),
    );
    const usesOf = ({ name }: ToolProfile): ToolUse[] => uses.get(name) ?? [];
    const tools = this.#guesses.map((tool) => ({
      ...tool,
      entry: fitEntry(tool.entry, tool.profile, usesOf(tool.profile), requests),
    }));
    const hasCatchAll = this.#base.tool("*").entry === "*";
    // The first glob that matches wins, and a file's own come before those that it extends.
    const inheritsGlobs = Object.keys(this.#base.input.tools ?? {}).some(
      (entry) => isGlob(entry) && own(this.#written.tools ?? {}, entry) === undefined,
    );
    const fallbacks =
      hasCatchAll || inheritsGlobs
        ? []
        : fallbackEntries(this.#profiles, this.#usualFormat, requests.vocabulary).filter(
            ({ glob }) => this.#base.tool(glob).entry !== glob,
          );
    if (!this.#fixedValues) return { tools, known: [], fallbacks };

    const fitted = this.policyOf({ tools, known: [], fallbacks: [] });
    const profiles = new Map(tools.map(({ profile }) => [profile.name, profile]));
    const known = listTargets(
      [...uses].flatMap(([tool, used]) => candidatesOf(tool, used, fitted, profiles.get(tool))),
    );
    return {
      tools: tools.map((tool) => ({
        ...tool,
        entry: withListedValues(tool.entry, tool.profile, usesOf(tool.profile), known),
      })),
      known,
      fallbacks,
    };
  }

  /** The user's policy with what was learned. */
  policyOf({ tools, known, fallbacks, leak }: Learned): Policy {
    const { input } = this.#base;
    const added = [
      ...tools.map(({ profile, entry }): [string, ToolPolicyInput] => [profile.name, toInput(entry)]),
      ...fallbacks.map((fallback): [string, ToolPolicyInput] => [fallback.glob, fallback.input]),
    ];
    return new Policy({
      ...input,
      known: [...(this.#base.known?.patterns ?? []), ...known.map(({ pattern }) => pattern)],
      ...(leak && { gate: { ...input.gate, leak } }),
      tools: { ...input.tools, ...Object.fromEntries(added) },
    });
  }

  /** The guessed policy with every guess of `private` and `audience`, but for those sources. */
  #leakPolicy(notPrivate: readonly string[]): Policy {
    if (this.#leakPolicies.size >= MAX_TRIAL_POLICIES) this.#leakPolicies.clear();
    return keptIn(this.#leakPolicies, JSON.stringify(notPrivate), () => {
      const tools = this.#guesses.map((tool) =>
        notPrivate.includes(tool.profile.name) ? { ...tool, entry: { ...tool.entry, private: undefined } } : tool,
      );
      return this.policyOf({ tools, known: [], fallbacks: [], leak: this.#leak });
    });
  }
}

/** Whether the user has chosen `gate.leak`, or has entries that another value would weaken. */
function reliesOnLeak(base: Policy): boolean {
  const variants = Object.keys(base.input.tools ?? {}).flatMap((entry) => variantsOf(base.tool(entry)));
  return base.input.gate?.leak !== undefined || variants.some((each) => each.private || each.audience || each.acts);
}

/** A model can make a name up, which then only ever gets an error. */
function isReal({ name, answered, definition }: SurveyedTool): boolean {
  return (
    canBeListed(name) && plainText(name) === name && name === name.normalize() && (answered || definition !== undefined)
  );
}

/** The format that most of the agent's structured results have. */
function usualFormatOf(tools: readonly ToolProfile[]): ResultFormat {
  const countOf = (format: ResultFormat): number => tools.filter((tool) => tool.format === format).length;
  return (["json", "python", "yaml"] as const).reduce((best, format) =>
    countOf(format) > countOf(best) ? format : best,
  );
}
