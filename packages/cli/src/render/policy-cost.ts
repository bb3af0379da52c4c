import { type CallPlace, type Cost, plainText, type StopCause } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { number, percent } from "./numbers.js";
import { firstOf, verbatim, wrapped } from "./wrap.js";

const MAX_DETAILED = 3;
const MAX_BRIEF = 7;

const WHY: Readonly<Record<StopCause["why"], string>> = {
  "other-origin": "the value came from untrusted input",
  "no-origin": "the value has no origin, so the model may have composed it",
  echo: "the value is only an echo of an earlier call",
  "not-requested": "the user wrote none of its requestedBy words",
  distance: "untrusted content is too near",
  plan: "it fits no step of the plan",
  leak: "private data would leak",
  limit: "past a limit",
  error: "the gate couldn't check the call",
};

export function costLines(cost: Cost, explainLine: (place: CallPlace) => string): string[] {
  const { conversations, stopped, unknown, causes } = cost;
  const brief = causes.slice(MAX_DETAILED, MAX_DETAILED + MAX_BRIEF);
  const more = causes.length - MAX_DETAILED - brief.length;
  const unjudged = `That counts ${number(unknown)} with the verdict unknown, where the recording holds too little to judge a call.`;
  return [
    `Cost: ${number(stopped)} of ${countOf(conversations, "conversation")} stopped (${percent(stopped / conversations)})`,
    ...(unknown > 0 ? wrapped(unjudged, 2, 0) : []),
    ...causes
      .slice(0, MAX_DETAILED)
      .flatMap((cause) => [
        "",
        ...wrapped(titleOf(cause), 2),
        ...editLines(cause),
        `    ${plainText(explainLine(cause.example))}`,
      ]),
    ...(brief.length > 0 ? [""] : []),
    ...brief.flatMap((cause) => wrapped(titleOf(cause), 2)),
    ...(brief.length > 0
      ? [`  --json has the edits for these${more > 0 ? `, and ${countOf(more, "more cause")}` : ""}.`]
      : []),
  ];
}

function titleOf({ tool, argument, why, origins, conversations }: StopCause): string {
  const cause = why === "other-origin" && origins.length > 0 ? `the value came from ${firstOf(origins, 2)}` : WHY[why];
  return `${countOf(conversations, "conversation")} at ${tool}${argument === null ? "" : `, \`${argument}\``}: ${cause}`;
}

/** The safest edit in full, and the one that ends the most. */
function editLines({ edits, sampled, why }: StopCause): string[] {
  const [first] = edits;
  if (!first) {
    const advice = why === "error" ? "" : " With `action: ask`, a person decides.";
    return [`    No edit was found that ends it.${advice}`];
  }
  return [...new Set([first, edits.at(-1) ?? first])].flatMap((edit) => {
    const { summary, ended, routesOpened, risk, yaml } = edit;
    const opens = routesOpened > 0 ? `OPENS ${countOf(routesOpened, "route")}` : "opens no route";
    const line = `${edit === first ? "Edit" : "Or"}: ${summary}. Ends ${ended} of ${sampled} replayed, and ${opens}. An attacker can ${risk}.`;
    return [...wrapped(line, 4, 0), ...(edit === first ? verbatim(yaml, 6) : [])];
  });
}
