import type { StopCause } from "../../../analysis/src/index.js";

const WHOLE_COMMAND = "It passes if the user gives the whole command, as a line or between backticks or quotes.";

/** By what a stopped shell command does. For anything else, the user must give the whole command. */
const FOR_ACTS = new Map([
  ["contacts", "It passes if the user names the host, or `known` lists it."],
  ["installs", "It passes if the user names the package, or `known` lists it."],
  ["protected", "It passes if the user names the file."],
  ["outside", "It passes if the user names the file, or a folder that holds it."],
  ["unparsed", "Check that `shell` and `acts` name the right arguments."],
]);

/** Advice for a stopped call when no edit of the policy was found that lets it pass. */
export function howToPass({ why, detail }: Pick<StopCause, "why" | "detail">): string {
  const person = "With `action: ask`, a person decides.";
  if (why === "error") return "";
  if (detail === "deny" && why === "limit")
    return "Nobody is asked about a denied value, so only a narrower `deny` lets it pass.";
  if (why === "limit") return `Only another limit lets it pass. ${person}`;
  if (why === "act") return `${FOR_ACTS.get(detail ?? "") ?? WHOLE_COMMAND} ${person}`;
  return person;
}
