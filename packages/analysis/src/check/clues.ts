import { hasWordStartingWith, type Policy, readContent, type Step } from "../../../core/src/index.js";
import { placesBefore } from "../explain/places.js";
import { ACT_VERBS } from "../tools/acts.js";
import type { ToolProfile } from "../tools/tool-profile.js";
import { toolRoleOf, wordsOfName } from "../tools/tool-role.js";
import type { Stop } from "./stop.js";
import { stepsThrough } from "./stops.js";

/** What a stopped call shows of the edits that could end its stop. It holds no text from the call. */
export interface Clues {
  /** The origins that its values have, such as `tool:inbox`. */
  readonly origins: readonly string[];
  /** For each value that stood as a whole field: an origin such as `field:inbox#from`. */
  readonly fields: readonly string[];
  /** The user's words that name an act. */
  readonly words: readonly string[];
  /** For a limit: the numbers that went past it. For `maxCalls`, that is how often the conversation called the tool. */
  readonly numbers: readonly number[];
}

const MAX_VALUES = 5;

export function cluesOf(steps: readonly Step[], stop: Stop, policy: Policy, profile: ToolProfile | undefined): Clues {
  const needsFields = stop.values.length > 0 && stop.argument !== null && stop.why !== "limit";
  const placesOf = needsFields ? placesBefore(steps, stop.call, policy) : () => [];
  const fields = stop.values.slice(0, MAX_VALUES).flatMap((value) => {
    const place = placesOf(value).find(
      ({ kind, name, isWholeField }) =>
        kind === "result" && isWholeField && (stop.why !== "leak" || name === stop.detail),
    );
    if (!place) return [];
    // A path through data, such as a customer's name, would fit no other result and mustn't be printed.
    const isNamed = /^[a-z_][\w-]*(?:\.[a-z_][\w-]*)*$/.test(place.field ?? "") && !/\d{3}/.test(place.field ?? "");
    return isNamed ? `field:${place.name}#${place.field}` : `field:${place.name}`;
  });
  const needsWords = stop.why === "not-requested" || stop.why === "distance";
  const words = needsWords ? actWords(stepsThrough(steps, stop.call), stop.tool, profile) : [];
  return { origins: stop.origins, fields: [...new Set(fields)], words, numbers: numbersOf(steps, stop) };
}

function numbersOf(steps: readonly Step[], { why, tool, detail, values }: Stop): number[] {
  if (why !== "limit") return [];
  if (detail === "maxCalls") return [steps.filter((step) => step.kind === "call" && step.tool === tool).length];
  return values.flatMap(({ key }) => (key?.startsWith("number:") ? Number(key.slice("number:".length)) : []));
}

/** Only the tool's own words and known verbs are tried, so that no private word is suggested. */
function actWords(steps: readonly Step[], tool: string, profile: ToolProfile | undefined): string[] {
  const said = steps
    .flatMap((step) => (step.kind === "input" && step.role === "user" ? readContent(step.content).text : []))
    .join("\n");
  const [first = "", ...others] = wordsOfName(tool);
  // A noun, or another act's verb, is no sign that the user asked for something that is hard to undo.
  const words = profile?.act
    ? [...ACT_VERBS[profile.act], first]
    : [first, ...new Set(said.toLowerCase().match(/\b[a-z]{3,12}\b/g))]
        .filter((word) => word === first || (profile?.role !== "unknown" && toolRoleOf(word) === profile?.role))
        .concat(others);
  return words.filter((word) => word.length > 2 && hasWordStartingWith(said, [word])).slice(0, 1);
}
