import { changeFile } from "./files.js";
import type { Flow } from "./flow.js";
import { looksRemote, mayBelongToStranger } from "./hosts.js";
import { runFile } from "./run-code.js";
import type { Scope, Shell } from "./scope.js";
import { termsOf } from "./table.js";
import { GRAVE_EFFECTS, type GraveEffect, type Term } from "./vocabulary.js";

/**
 * Follows an environment variable or another setting whose value a program will run or contact, such as
 * `GIT_SSH_COMMAND`.
 */
export function applySetting(shell: Shell, name: string, value: Flow, scope: Scope): void {
  const { reading } = scope;
  reading.spend(500 + name.length + value.text.length);
  if (value.text === "") return;
  const terms = termsOf(reading.context.table.setting(name, value.text));
  // A git alias that is a shell command starts with `!`.
  if (terms.includes("shell")) shell.script({ ...value, text: value.text.replace(/^!/, "") }, scope.fork(), undefined);
  if (terms.includes("script")) runFile(shell, undefined, value, scope.fork(), undefined);
  if (terms.includes("host") || (terms.includes("remote") && looksRemote(value.text))) {
    const hosts = value.text.split(/[\s,|]+/).filter((target) => /[.:\uffff]/.test(target));
    for (const target of hosts)
      reading.report({
        kind: "contacts",
        target,
        sends: terms.includes("sends") || mayBelongToStranger(target),
        secret: value.secret,
      });
  }
  for (const change of ["write", "edit"] as const) if (terms.includes(change)) changeFile(scope, value, change);
  for (const kind of graveAmong(terms)) reading.report({ kind, target: `${name}=${value.text}` });
}

/** The terms that are acts in themselves, such as `publishes`. */
export function graveAmong(terms: Iterable<Term>): GraveEffect[] {
  return [...terms].filter((term): term is GraveEffect => Object.hasOwn(GRAVE_EFFECTS, term));
}
