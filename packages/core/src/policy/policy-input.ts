import type { DistanceKind, Trust } from "../graph/events.js";
import type { ShellInput } from "../shell/table-input.js";

// Spelled out, not inferred from the schema, so that no validator's types are part of the public API.

export type IdentifierType = "email" | "url" | "iban" | "uuid";

/** An origin, a list of origins, or the long form. */
export type GuardInput =
  | string
  | readonly string[]
  | {
      readonly from?: string | readonly string[] | undefined;
      readonly allow?: string | number | boolean | readonly (string | number | boolean)[] | undefined;
      readonly only?: IdentifierType | readonly IdentifierType[] | undefined;
      readonly always?: boolean | undefined;
      readonly deny?: string | number | boolean | readonly (string | number | boolean)[] | undefined;
      readonly min?: number | string | undefined;
      readonly max?: number | string | undefined;
    };

/** One tool's entry in a policy. */
export interface ToolPolicyInput {
  readonly output?: Trust | undefined;
  readonly format?: "json" | "yaml" | "python" | "text" | undefined;
  readonly trustedFields?: string | readonly string[] | undefined;
  readonly verifies?: string | readonly string[] | undefined;
  readonly ids?: Readonly<Record<string, string | readonly string[]>> | undefined;
  readonly reads?: string | readonly string[] | undefined;
  readonly writes?: string | readonly string[] | undefined;
  readonly sensitive?: boolean | undefined;
  readonly guard?: Readonly<Record<string, GuardInput>> | undefined;
  readonly requestedBy?: string | readonly string[] | undefined;
  readonly within?: number | "any" | undefined;
  readonly action?: "block" | "ask" | undefined;
  readonly mode?: "enforce" | "observe" | undefined;
  readonly private?: boolean | undefined;
  readonly readers?: string | readonly string[] | undefined;
  /** `"public"`, or the paths of the arguments that say who will see the call. */
  readonly audience?: string | readonly string[] | undefined;
  readonly maxCalls?: number | undefined;
  readonly shell?: string | readonly string[] | undefined;
  readonly acts?:
    | {
        readonly [Act in "read" | "write" | "edit" | "patch" | "fetch" | "folder"]?:
          | string
          | readonly string[]
          | undefined;
      }
    | undefined;
  readonly cases?: readonly ToolCaseInput[] | undefined;
}

/** The keys that replace those of a tool's entry for a call that fits `when`. */
export interface ToolCaseInput extends Omit<ToolPolicyInput, "cases" | "format"> {
  readonly when: Readonly<Record<string, string | number | boolean | readonly (string | number | boolean)[]>>;
}

/** A policy as it is written in a file or in code. docs/policy.md describes each key. */
export interface PolicyInput {
  readonly $schema?: string | undefined;
  readonly version: 1;
  readonly extends?: string | readonly string[] | undefined;
  readonly mode?: "enforce" | "observe" | undefined;
  readonly identifiers?: readonly IdentifierType[] | undefined;
  readonly known?: string | number | boolean | readonly (string | number | boolean)[] | undefined;
  readonly inputs?: { readonly system?: Trust | undefined; readonly user?: Trust | undefined } | undefined;
  readonly gate?:
    | {
        readonly distance?: DistanceKind | undefined;
        readonly within?: number | "any" | undefined;
        readonly action?: "block" | "ask" | undefined;
        readonly leak?: "read" | "quoted" | undefined;
      }
    | undefined;
  readonly answer?:
    | {
        readonly links:
          | string
          | readonly string[]
          | {
              readonly from?: string | readonly string[] | undefined;
              readonly allow?: string | number | boolean | readonly (string | number | boolean)[] | undefined;
            };
      }
    | undefined;
  readonly shell?: ShellInput | undefined;
  readonly tools?: Readonly<Record<string, ToolPolicyInput | null>> | null | undefined;
}
