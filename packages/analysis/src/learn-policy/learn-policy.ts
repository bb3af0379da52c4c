import { countOf, Policy, type PolicyInput, parseDocument, someOf } from "../../../core/src/index.js";
import { InputError, type StoredConversation } from "../../../traces/src/index.js";
import type { ConversationSource } from "../conversations/conversation-source.js";
import { leftOutWarnings, nothingToLearnFrom, whyNotGood } from "../conversations/good.js";
import { ShuffledSpool } from "../conversations/shuffled-spool.js";
import { withoutPreset } from "../presets.js";
import { isShell } from "../tools/tool-role.js";
import { ToolSurvey } from "../tools/tool-survey.js";
import { type HeldOutCost, heldOutCost } from "./held-out.js";
import { MAX_LISTED } from "./known-targets.js";
import { NEW_POLICY, policyFile } from "./policy-file.js";
import { type Learned, PolicyLearner } from "./policy-learner.js";

interface LearnPolicyOptions {
  /** One agent's good conversations. The warnings of a stream from `readConversations` become part of the result's. */
  readonly conversations: ConversationSource;
  /** A policy to add to. Its entries stay as they are. */
  readonly policy?: Policy | undefined;
  /** False keeps every argument's value and every user's word out of the policy. Default: true. */
  readonly fixedValues?: boolean | undefined;
}

interface LearnedPolicy {
  /** The policy file. */
  readonly yaml: string;
  /** How many it was learned from. */
  readonly conversations: number;
  /** How many of those had a call stopped by the policy that the others taught. */
  readonly interrupted: number;
  /** What was left out, and what a reviewer should know. */
  readonly warnings: readonly string[];
}

/** With fewer, most of what an agent does hasn't been seen. */
const ENOUGH_CONVERSATIONS = 20;
/** With fewer conversations, a tool's cost says little. */
const MIN_SUPPORT = 5;

/**
 * Learns a whole policy from an agent's good conversations.
 *
 * ```ts
 * const { yaml, interrupted } = await learnPolicy({ conversations: readConversations({ inputs: ["traces/"] }) });
 * ```
 *
 * @throws InputError when no conversation is good, or none has a tool.
 */
export function learnPolicy(options: LearnPolicyOptions): Promise<LearnedPolicy> {
  return learnInto(options.policy && JSON.stringify(withoutPreset(options.policy)), options);
}

/** Like `learnPolicy`. `baseText` is the file that `policy` was read from, whose comments and layout are kept. */
export async function learnInto(
  baseText: string | undefined,
  { conversations, policy, fixedValues = true }: LearnPolicyOptions,
): Promise<LearnedPolicy> {
  const good = new ShuffledSpool<StoredConversation>();
  const leftOut = new Map<string, number>();
  let survey = new ToolSurvey();
  try {
    for await (const conversation of conversations) {
      const reason = whyNotGood(conversation);
      if (reason !== undefined) leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
      else for (const each of [good, survey]) each.add(conversation);
    }
    const reasons = leftOutWarnings(leftOut);
    if (good.size === 0) throw nothingToLearnFrom(reasons);
    // What a survey forgets depends on the order of the input, and the spool's order doesn't.
    if (survey.hasForgotten) {
      survey = new ToolSurvey();
      for (const conversation of good) survey.add(conversation);
    }
    if (survey.tools.size === 0)
      throw new InputError(
        `no tool appears in the input's ${countOf(good.size, "conversation")}, so there is nothing to learn`,
      );
    survey.finish();

    const written = inputIn(baseText ?? NEW_POLICY);
    const learner = new PolicyLearner(survey, policy ?? new Policy(written), written, fixedValues);
    for (const conversation of good) learner.add(conversation);
    const [learned, cost] = [learner.learn(), heldOutCost(good, learner)];
    const whole = learner.policyOf(learned);
    const write = (base: string): string => policyFile(base, learned, good.size, cost);
    const kept = attempt(() => write(baseText ?? NEW_POLICY), whole, policy);
    return {
      yaml: kept ?? write(JSON.stringify(written)),
      conversations: good.size,
      interrupted: cost.interrupted,
      warnings: [
        ...(conversations.warnings ?? []),
        ...reasons,
        ...survey.warnings(),
        ...learner.warnings(),
        ...(kept ? [] : [`the entries of ${policy?.source} are kept, but not its comments and layout`]),
        ...reviewWarnings(learned, cost, good.size),
      ],
    };
  } finally {
    good.close();
  }
}

function inputIn(text: string): PolicyInput {
  return parseDocument(Buffer.from(text), "the learned policy") as PolicyInput;
}

/** The edited file, if the gate reads it as the policy that was learned. An alias or a merge key can get in the way. */
function attempt(write: () => string, expected: Policy, base = expected): string | undefined {
  try {
    const text = write();
    return base.withInput(inputIn(text)).hash === expected.hash ? text : undefined;
  } catch {
    return undefined;
  }
}

function reviewWarnings({ tools, known }: Learned, { unknown, byTool }: HeldOutCost, conversations: number): string[] {
  const running = tools.flatMap(({ profile }) => (profile.role === "runs" ? profile.name : []));
  const costly = tools.flatMap(({ profile: { name, role }, support }) =>
    role !== "runs" && support >= MIN_SUPPORT && 2 * (byTool.get(name) ?? 0) > support ? name : [],
  );
  const withheld = tools.flatMap(({ profile, entry }) => (entry.wouldStop ? profile.name : []));
  const allows = tools.some(({ entry }) =>
    [...(entry.guards?.values() ?? [])].some((guard) => Object.hasOwn(Object(guard), "allow")),
  );
  const warnings: [applies: boolean, string][] = [
    [
      conversations < ENOUGH_CONVERSATIONS,
      `${countOf(conversations, "conversation")} can show little of what an agent does; learn again from more`,
    ],
    [tools.length + known.length === 0, "every tool has an entry already, and no target was learned"],
    [
      unknown > 0,
      `${countOf(unknown, "conversation")} couldn't be judged, and taught little; record the content of messages, calls and results`,
    ],
    [
      running.length > 0,
      `a person is asked about each call that runs code after untrusted content: ${someOf(running)}`,
    ],
    [
      tools.some(({ profile }) =>
        isShell(
          profile.name,
          profile.arguments.map(({ path }) => path),
        ),
      ),
      "for a coding agent, learn with a --policy that has `extends: [coding]`, which reads each shell command and asks far less",
    ],
    [
      withheld.length > 0,
      `a guess of private or audience would stop good conversations, so it is only a comment and leaks there go unchecked: ${someOf(withheld)}`,
    ],
    [
      costly.length > 0,
      `held out, most conversations that call these tools were stopped there: ${someOf(costly)}; spangate policy check gives the causes and the edits`,
    ],
    [known.length >= MAX_LISTED, `known lists only the ${MAX_LISTED} targets that the most conversations needed`],
    [
      known.length > 0 || allows,
      "values from the conversations are written in the policy; read the file before you share it",
    ],
  ];
  return warnings.flatMap(([applies, warning]) => (applies ? warning : []));
}
