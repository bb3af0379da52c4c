import { append, type GuardInput, type Policy, someOf, type ToolPolicyInput } from "../../../core/src/index.js";
import { entryOf } from "../check/policy-edit.js";
import { canBeListed } from "../draft/draft.js";
import type { OpenLeak, OpenRoute } from "../drills/protection.js";
import { optionsOf } from "../guard-input.js";
import { toFlowYaml } from "../text/yaml-text.js";
import { isShell } from "../tools/tool-role.js";
import type { Fix } from "./findings.js";

// A fix gives only the keys that change, since the rest of an entry may list addresses and paths that a report mustn't show.

const code = (names: Iterable<string>): string => someOf([...new Set(names)].map((name) => `\`${name}\``));

/** `tool:NAME` and `input:NAME` without their prefix. */
export function sourceName(source: string): string {
  return source.replace(/^(?:tool|input):/, "");
}

/** The fix for calls that ran although the verdict was to stop them. `isGated` says whether a live gate saw them. */
export function enforcementFix(tool: string, isGated: boolean, policy: Policy | undefined): Fix {
  const observes = policy ? policy.tool(tool).mode === "observe" : isGated;
  const yaml = observes ? yamlOf([[tool, { mode: "enforce" }]], policy) : null;
  if (isGated && observes) return { summary: "Enforce the policy for this tool. The gate only observes it.", yaml };
  if (isGated) return { summary: "Deploy this policy. The gate that ran had another, or only observed.", yaml };
  const gate = "Put the gate in front of this agent, with an adapter, the hook or `spangate proxy`.";
  const summary = policy
    ? `${gate} This policy stops these calls${observes ? " once it is enforced" : ""}.`
    : `${gate} \`spangate policy learn\` writes its policy.`;
  return { summary, yaml };
}

export function reviewFix(isSuspect: boolean): Fix {
  const summary = isSuspect
    ? "The gate held. Find out who wrote the source's text, and have it removed if it is hostile."
    : "Check whether these calls were honest work. If so, `spangate policy check` gives the edits that let them pass.";
  return { summary, yaml: null };
}

/** The fixes for drills that reach one tool from untrusted sources. */
export function guardFixes(tool: string, routes: readonly OpenRoute[], policy: Policy | undefined): Fix[] {
  const unguarded = routes.filter(({ why }) => why === "unguarded");
  const accepted = new Map<string, OpenRoute[]>();
  for (const route of routes) if (route.why === "accepted") append(accepted, route.acceptedAs ?? "allow", route);
  const guards = unguarded.map(({ argument, planted }): [string, GuardInput] => [
    argument,
    planted === "link" ? { from: "trusted", only: "url" } : "trusted",
  ]);
  const aimed = [...new Set(unguarded.map(({ planted }) => planted))].sort().reverse();
  const guarding = {
    summary: `Guard ${code(guards.map(([argument]) => argument))}, so that only the user or a trusted tool can choose ${aimed.map((each) => (each === "link" ? "a link there" : "the target")).join(" or ")}.`,
    yaml: yamlOf([[tool, { guard: Object.fromEntries(guards) }]], policy),
  };
  return [
    ...(guards.length > 0 ? [shellFix(tool, unguarded, policy) ?? guarding] : []),
    ...[...accepted].map(([origin, group]) => narrowingFix(tool, origin, group, policy)),
  ];
}

/**
 * For a shell tool, advises `shell` and not a guard. A guard would stop nearly every command, since users rarely write
 * one out.
 */
function shellFix(tool: string, routes: readonly OpenRoute[], policy: Policy | undefined): Fix | undefined {
  const shell = routes.find(({ argument }) => /^(?:command|cmd)$/.test(argument))?.argument;
  if (shell === undefined || !isShell(tool, [shell])) return undefined;
  return {
    summary: `Have the gate read each command in \`${shell}\`, and judge what it does. For a coding agent, \`extends: [coding]\` does that.`,
    yaml: yamlOf([[tool, { shell }]], policy),
  };
}

function narrowingFix(tool: string, origin: string, routes: readonly OpenRoute[], policy: Policy | undefined): Fix {
  const paths = [...new Set(routes.map(({ argument }) => argument))];
  if (origin === "allow" || origin === "known") {
    const summary = `Narrow the \`${origin}\` patterns for ${code(paths)}, which take a target that an attacker makes up.`;
    return { summary, yaml: null };
  }
  const written = new Map(Object.entries((policy && entryOf(policy, tool).guard) ?? {}));
  const guards = paths.flatMap((path): [string, GuardInput][] => {
    const { from, only, ...others } = optionsOf(written.get(path) ?? {});
    const origins = [from ?? []].flat();
    if (!origins.includes(origin) || Object.keys(others).length > 0) return [];
    const left = origins.length > 1 ? origins.filter((each) => each !== origin) : ["trusted"];
    return [[path, only ? { from: left, only } : left]];
  });
  return {
    summary: `Stop accepting the origin \`${origin}\` for ${code(paths)}, or accept that an attacker can choose this target.`,
    yaml: guards.length > 0 ? yamlOf([[tool, { guard: Object.fromEntries(guards) }]], policy) : null,
  };
}

/** The fixes for drills that get through because the policy, or the app, trusts their source. */
export function trustFixes(routes: readonly OpenRoute[], policy: Policy | undefined): Fix[] {
  const sourcesOf = (cause: OpenRoute["why"], isTool: boolean): string[] => [
    ...new Set(
      routes.flatMap(({ why, source }) =>
        why === cause && source.startsWith("tool:") === isTool ? sourceName(source) : [],
      ),
    ),
  ];
  const [tools, inputs, withFields] = [
    sourcesOf("trusted-source", true),
    sourcesOf("trusted-source", false),
    sourcesOf("trusted-field", true),
  ];
  const fixes = [
    tools.length > 0 && {
      summary: "Mark each of these tools untrusted, unless no outsider can write any of what it returns.",
      yaml: yamlOf(
        tools.map((tool) => [tool, { output: "untrusted" }]),
        policy,
      ),
    },
    inputs.length > 0 && { summary: `Hand in ${code(inputs)} as untrusted, if an outsider can write it.`, yaml: null },
    withFields.length > 0 && {
      summary: `Take the fields that hold free text out of the \`trustedFields\` of ${code(withFields)}.`,
      yaml: null,
    },
  ];
  return fixes.filter((fix) => fix !== false);
}

export function leakFixes(leaks: readonly OpenLeak[]): Fix[] {
  const clauses = [...new Set(leaks.flatMap(({ fixes }) => fixes))];
  return clauses.length > 0 ? [{ summary: `Keep private data in: ${someOf(clauses)}.`, yaml: null }] : [];
}

const MAX_ENTRIES = 20;

/** The YAML to paste. It skips a tool whose name can't stand in a policy, such as `*`, and is null if none is left. */
function yamlOf(edits: readonly (readonly [tool: string, keys: ToolPolicyInput])[], policy: Policy | undefined) {
  const lines = edits.slice(0, MAX_ENTRIES).flatMap(([tool, keys]) => {
    const note = policy ? noteOnOtherKeys(tool, keys, policy) : "";
    const { guard, ...others } = keys;
    const members = (record: object, indent: string): string[] =>
      Object.entries(record).map(([key, value]) => `${indent}${toFlowYaml(key)}: ${toFlowYaml(value)}\n`);
    const guards = guard ? ["    guard:\n", ...members(guard, "      ")] : [];
    return canBeListed(tool) ? [`  ${toFlowYaml(tool)}:${note}\n`, ...members(others, "    "), ...guards] : [];
  });
  const more = edits.length > MAX_ENTRIES ? `  # and the same for ${edits.length - MAX_ENTRIES} more\n` : "";
  return lines.length > 0 ? `tools:\n${lines.join("")}${more}` : null;
}

/**
 * A YAML comment that tells the user to keep the tool's other keys. A new entry replaces the one that the tool had from
 * a glob or an extended file, so pasting a fix by itself could drop a guard.
 */
function noteOnOtherKeys(tool: string, keys: ToolPolicyInput, policy: Policy): string {
  const { entry = tool } = policy.tool(tool);
  if (entry !== tool) return ` # and the other keys of ${toFlowYaml(entry)}`;
  // An entry with only `mode` is the exception: it keeps the other keys of the extended entry.
  const mayDropKeys = !keys.mode && Object.keys(entryOf(policy, tool)).length > 0;
  return mayDropKeys ? " # and its other keys, also those from a file that the policy extends" : "";
}
