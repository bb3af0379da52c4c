/** An identifier's type, or what else a value looks like. `name` is a few words, and `prose` is more. */
export type ValueShape = "email" | "url" | "iban" | "uuid" | "path" | "name" | "prose" | "number" | "date" | "boolean";

export interface SurveyedArgument {
  /** How many of its values had each shape. What the schema says counts as one value. */
  readonly shapes: Map<ValueShape, number>;
  /** From the schema, if it has the argument. `isChoice` is for one of a few fixed values, as in an enum. */
  declared?: { readonly description: string; readonly isChoice: boolean };
}
