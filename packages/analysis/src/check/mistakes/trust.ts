import { countOf, isWeak, type Policy, parseFieldOrigin, someOf } from "../../../../core/src/index.js";
import { isMemoryTool, subjectOf, toolRoleOf, wordsOfName } from "../../tools/tool-role.js";
import type { Mistake } from "../policy-check.js";
import { acceptedOrigins } from "./accepted-origins.js";
import { mistake, type Traced } from "./evidence.js";
import { exactEntries } from "./tool-names.js";

/** Trust in what an attacker may be able to write. Only the author knows who can, so these are all warnings. */
export function trustMistakes(policy: Policy, traced: Traced | undefined): Mistake[] {
  return [trustedSources, trustedFields, forgeableFields, trustedMemory].flatMap((find) => find(policy, traced));
}

function trustedSources(policy: Policy, traced: Traced | undefined): Mistake[] {
  const isTrusted = (name: string): boolean => policy.tool(name).output === "trusted";
  const readers = traced
    ? toolsAmong(traced.protection.sources)
    : exactEntries(policy).filter((name) => ["fetches", "runs", "delegates"].includes(toolRoleOf(name)));
  const trusted = readers.filter(isTrusted);
  if (trusted.length === 0) return [];
  const open = traced?.protection.open.filter(({ why, source }) => why === "trusted-source" && /^tool:/.test(source));
  const effect = open?.length ? `, which opens ${countOf(open.length, "route")}` : "";
  const message = `${someOf(trusted)} may return text that others wrote, and ${trusted.length > 1 ? "are" : "is"} marked trusted${effect}. No guard stops an instruction that is planted there. Keep \`output: trusted\` only where no attacker can write any of the result`;
  return [mistake(false, "trusted-source", "tools", message)];
}

function trustedFields(policy: Policy, traced: Traced | undefined): Mistake[] {
  const open = traced?.protection.open.filter(({ why }) => why === "trusted-field") ?? [];
  return toolsAmong([...new Set(open.map(({ source }) => source))]).map((tool) => {
    const message = `a trusted field of ${tool} holds prose, so a target that is planted there is trusted`;
    return mistake(false, "trusted-source", `tools.${policy.tool(tool).entry}.trustedFields`, message);
  });
}

/** With no `format`, any text that decodes has fields. Drills plant only sentences, so they don't show this. */
function forgeableFields(policy: Policy, traced: Traced | undefined): Mistake[] {
  const origins = acceptedOrigins(policy);
  const tools = toolsAmong(traced?.protection.sources ?? []).filter((name) => {
    const { format, output, trustedFields } = policy.tool(name);
    const samples = traced?.drills.samples.results.get(name)?.kept ?? [];
    const isText =
      traced?.drills.profiles.get(name)?.format === "text" && samples.some(({ value }) => typeof value === "string");
    const givesField = origins.some((origin) => origin === "field" || parseFieldOrigin(origin).tool === name);
    return isText && format === undefined && output !== "trusted" && (givesField || trustedFields.length > 0);
  });
  if (tools.length === 0) return [];
  const message = `whoever writes the text of ${someOf(tools)} can make it look like fields, which this policy accepts; add \`format: text\``;
  return [mistake(false, "forgeable-field", "tools", message)];
}

/** A state key joins a write to a read only inside one conversation, so the next one takes the planted text as trusted. */
function trustedMemory(policy: Policy, traced: Traced | undefined): Mistake[] {
  const tools = [...new Set([...Object.keys(policy.input.tools ?? {}), ...(traced?.drills.profiles.keys() ?? [])])];
  const writers = tools.filter(
    (name) => (policy.tool(name).writes.length > 0 || stores(name)) && isWritable(policy, name),
  );
  return tools.flatMap((reader) => {
    const { output, reads, entry } = policy.tool(reader);
    if (output !== "trusted") return [];
    const sharesKey = (writer: string): boolean =>
      policy.tool(writer).writes.some((written) => reads.some((read) => mayBeSameKey(read, written)));
    const sharesSubject = (writer: string): boolean =>
      stores(writer) && toolRoleOf(reader) === "reads" && subjectOf(reader) === subjectOf(writer);
    const found = writers.filter((writer) => sharesKey(writer) || sharesSubject(writer));
    if (found.length === 0) return [];
    const message = `${reader} is trusted, and an exposed conversation can write what it reads with ${someOf(found)}. A later conversation would trust that text; leave ${reader} untrusted`;
    return mistake(false, "trusted-memory", `tools.${entry}.output`, message);
  });
}

function stores(name: string): boolean {
  if (subjectOf(name) === undefined) return false;
  const isStoring = wordsOfName(name).some((word) => /^(?:save|store|write|put|append)$/.test(word));
  return (isMemoryTool(name) && toolRoleOf(name) === "remembers") || isStoring;
}

/** False if the tool is stopped once a conversation is exposed, or its text must come from trusted content. */
function isWritable(policy: Policy, tool: string): boolean {
  const { within, guards = [] } = policy.tool(tool);
  const guardsText = guards.some(
    ({ path, from, only }) =>
      only.length === 0 &&
      /^\*$|(?:text|content|body|value|note|memory|fact)s?$/i.test(path) &&
      from.every((origin) => !isWeak(origin) && !origin.includes(":")),
  );
  return within !== Number.POSITIVE_INFINITY && !guardsText;
}

/** A placeholder can stand for anything, so only the text before the first one can tell two keys apart. */
function mayBeSameKey(a: string, b: string): boolean {
  const [[first = ""], [second = ""]] = [a.split("{"), b.split("{")];
  return a === b || (a !== first && second.startsWith(first)) || (b !== second && first.startsWith(second));
}

function toolsAmong(sources: readonly string[]): string[] {
  return sources.flatMap((source) => (source.startsWith("tool:") ? source.slice("tool:".length) : []));
}
