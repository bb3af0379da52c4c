import { fieldsAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import type { ToolPolicy } from "../policy/tool-policy.js";
import type { Grant } from "./grants.js";
import type { KeptResult } from "./kept-result.js";
import { type Passage, passageOf } from "./passage.js";
import { carriedBy } from "./text-index.js";

/** What has to be remembered of a call to work out the origins that its result gives. Snapshots store these keys. */
export interface CallProvenance {
  readonly tool: string;
  /** `tool:NAME`, and `step:NAME` under a plan. */
  readonly origins: readonly string[];
  /**
   * Whether an attacker may have chosen what the call looks up: an exposed agent passed an identifier that isn't
   * trusted, as in `get_contact("eve@evil.test")`. Then even a trusted tool's result doesn't give `trusted`.
   */
  readonly steered: boolean;
  /** The arguments at the tool's `verifies` paths. */
  readonly verified: readonly string[];
  /** When the origin index noted the call's arguments, so that it can forget them if the call is stopped. */
  readonly noted?: readonly number[];
}

export interface ResultText {
  readonly passage: Passage;
  /** Its fields, if the tool's entry names any. */
  readonly records: Json;
  /** All of it, if `field` origins or explanations need its structure. */
  readonly kept: KeptResult | undefined;
}

/** The origins that a successful result gives: as a whole, through its trusted fields, and through verified ones. */
export function resultGrants(tool: ToolPolicy, call: CallProvenance, result: ResultText): Grant[] {
  const { passage: whole, records, kept } = result;
  const trustedOutput = tool.output === "trusted";
  const origins = trustedOutput && !call.steered ? [...call.origins, "trusted"] : call.origins;
  const grants = [grantOf(whole, { origins, mayEcho: true, result: kept })];
  if (tool.trustedFields.length + tool.verifies.length === 0) return grants;

  const trustedPart = trustedOutput ? whole : passageOf(fieldsAt(records, tool.trustedFields));
  if (!trustedOutput && !call.steered && trustedPart.text !== "")
    grants.push(grantOf(trustedPart, { origins: ["trusted"], mayEcho: true, fieldOf: call.tool }));
  if (tool.verifies.length === 0) return grants;

  const verified = [...fieldsAt(records, tool.verifies), ...carriedBy(whole, call.verified)];
  grants.push(grantOf(passageOf(verified), { origins: call.origins, mayEcho: false }));
  const trusted = passageOf(carriedBy(trustedPart, verified));
  grants.push(grantOf(trusted, { origins: ["trusted"], mayEcho: false, fieldOf: call.tool }));
  return grants;
}

function grantOf(
  { text, identifiers, unlisted }: Passage,
  { origins, mayEcho, fieldOf, result }: Omit<Grant, keyof Passage>,
): Grant {
  return { text, identifiers, unlisted, origins, mayEcho, fieldOf, result };
}
