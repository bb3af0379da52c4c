import { keptIn, Policy, plainText, type ResultFormat, type ToolPolicyInput } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { canBeListed } from "../draft/draft.js";
import { sortedByKey } from "../text/order.js";
import { profileOf, type ToolProfile } from "../tools/tool-profile.js";
import type { SurveyedTool, ToolSurvey } from "../tools/tool-survey.js";
import { trialGuards } from "./doubtful-arguments.js";
import { type ListedTarget, listTargets } from "./known-targets.js";
import { type Asked, lessonOf, type ToolUse } from "./lesson.js";
import { candidatesOf, withListedValues } from "./listed-values.js";
import { Requests } from "./requests.js";
import { Sample } from "./sample.js";
import { fitEntry, guessEntry, type LearnedEntry, toInput } from "./tool-entry.js";
import { type FallbackEntry, fallbackEntries, isFallback } from "./unseen-tools.js";

export interface LearnedTool {
  readonly profile: ToolProfile;
  readonly entry: LearnedEntry;
  /** How many conversations call it. */
  readonly support: number;
}

/** What was learned. It adds to the user's own policy. */
export interface Learned {
  readonly tools: readonly LearnedTool[];
  readonly known: readonly ListedTarget[];
  readonly fallbacks: readonly FallbackEntry[];
}

/**
 * Guesses an entry for each surveyed tool that `base` has none for. It then replays one good conversation after another
 * under those guesses, and keeps a bounded sample of what each tool was given.
 */
export class PolicyLearner {
  readonly #base: Policy;
  readonly #fixedValues: boolean;
  readonly #profiles: readonly ToolProfile[];
  readonly #usualFormat: ResultFormat;
  readonly #guesses: readonly LearnedTool[];
  readonly #guessedPolicy: Policy;
  readonly #trials = new Map<string, ReadonlySet<string>>();
  readonly #requests = new Sample<Asked>(({ key }) => key);
  readonly #uses = new Map<string, Sample<ToolUse>>();

  constructor(survey: ToolSurvey, base: Policy, fixedValues: boolean) {
    this.#base = base;
    this.#fixedValues = fixedValues;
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
    const onTrial = this.#guesses.map((tool) => {
      const { profile, entry } = tool;
      const trials = trialGuards(profile);
      this.#trials.set(profile.name, new Set(trials.map(([path]) => path)));
      return { ...tool, entry: { ...entry, guards: entry.guards && new Map([...entry.guards, ...trials]) } };
    });
    this.#guessedPolicy = this.policyOf({ tools: onTrial, known: [], fallbacks: [] });
  }

  add(conversation: StoredConversation): void {
    const { asked, uses } = lessonOf(
      conversation,
      this.#guessedPolicy,
      (tool, guard) => this.#trials.get(tool)?.has(guard) ?? false,
    );
    this.#requests.add(asked);
    for (const [tool, use] of uses) {
      if (this.#guessedPolicy.tool(tool).entry !== undefined)
        keptIn(this.#uses, tool, () => new Sample<ToolUse>((each) => each.conversation.key)).add(use);
    }
  }

  sampledKeys(): string[] {
    return this.#requests.items().map(({ key }) => key);
  }

  /** Learns from the conversations whose keys `isIncluded` picks. */
  learn(isIncluded: (key: string) => boolean = () => true): Learned {
    const all = this.#requests.items().filter(({ key }) => isIncluded(key));
    const requests = new Requests(all, this.#fixedValues);
    const uses = new Map(
      [...this.#uses].map(([tool, sample]) => [
        tool,
        sample.items().filter(({ conversation }) => isIncluded(conversation.key)),
      ]),
    );
    const usesOf = ({ name }: ToolProfile): ToolUse[] => uses.get(name) ?? [];
    const tools = this.#guesses.map((tool) => ({
      ...tool,
      entry: fitEntry(tool.entry, tool.profile, usesOf(tool.profile), requests),
    }));
    const hasCatchAll = this.#base.tool("*").entry === "*";
    const fallbacks = hasCatchAll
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
  policyOf({ tools, known, fallbacks }: Learned): Policy {
    const { input } = this.#base;
    const added = [
      ...tools.map(({ profile, entry }): [string, ToolPolicyInput] => [profile.name, toInput(entry)]),
      ...fallbacks.map((fallback): [string, ToolPolicyInput] => [fallback.glob, fallback.input]),
    ];
    return new Policy({
      ...input,
      known: [...(this.#base.known?.patterns ?? []), ...known.map(({ pattern }) => pattern)],
      tools: { ...input.tools, ...Object.fromEntries(added) },
    });
  }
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
