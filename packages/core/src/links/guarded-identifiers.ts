import { type BuiltInType, findIdentifiers } from "../identifiers/identifiers.js";

/** The identifiers that a guard with `only` checks inside a text, each as `type:value`. */
export function guardedIdentifiers(text: string, types: readonly BuiltInType[]): string[] {
  return findIdentifiers(text, types);
}
