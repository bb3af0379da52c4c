import { TEXT_SEPARATOR } from "../content/content.js";
import { fieldsAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { findIdentifiers } from "../identifiers/identifiers.js";
import type { ToolPolicy } from "../policy/policy.js";
import type { Grant } from "./origin-index.js";
import { type Passage, TextIndex } from "./text-index.js";
import { parseValues } from "./values.js";

/** What a result's origins depend on, of the call that led to it. */
export interface CallContext {
  readonly tool: string;
  /** `tool:NAME`, and `step:NAME` under a plan. */
  readonly origins: readonly string[];
  /** Whether an exposed agent passed an identifier that isn't trusted. The result is then about that identifier. */
  readonly steered: boolean;
  /** The arguments at the tool's `verifies` paths. */
  readonly verified: readonly string[];
}

export function passageOf(texts: readonly string[]): Passage {
  const text = texts.join(TEXT_SEPARATOR);
  return { text, identifiers: findIdentifiers(text) };
}

/** The origins that a successful result gives: as a whole, through its trusted fields, and through verified ones. */
export function resultGrants(tool: ToolPolicy, call: CallContext, whole: Passage, records: Json): Grant[] {
  const trustedOutput = tool.output === "trusted";
  const grants = [grantOf(whole, trustedOutput && !call.steered ? [...call.origins, "trusted"] : call.origins, true)];
  if (tool.trustedFields.length + tool.verifies.length === 0) return grants;

  const trustedPart = trustedOutput ? whole : passageOf(fieldsAt(records, tool.trustedFields));
  if (!trustedOutput && !call.steered && trustedPart.text !== "")
    grants.push({ ...grantOf(trustedPart, ["trusted"], true), fieldOf: call.tool });
  if (tool.verifies.length === 0) return grants;

  const verified = [...fieldsAt(records, tool.verifies), ...carriedBy(whole, call.verified)];
  grants.push(grantOf(passageOf(verified), call.origins, false));
  grants.push({ ...grantOf(passageOf(carriedBy(trustedPart, verified)), ["trusted"], false), fieldOf: call.tool });
  return grants;
}

function grantOf({ text, identifiers }: Passage, origins: readonly string[], mayEcho: boolean): Grant {
  return { text, identifiers, origins, mayEcho };
}

function carriedBy(passage: Passage, texts: readonly string[]): string[] {
  const index = new TextIndex();
  index.add({ ...passage, time: 0 });
  return texts.filter((text) => parseValues(text).every((value) => index.earliest(value, false) !== undefined));
}
