import type { CallPlace, Cost, StopCause } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { howToPass } from "./how-to-pass.js";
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
  act: "it does something that the user didn't name",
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
        `    ${explainLine(cause.example)}`,
      ]),
    ...(brief.length > 0 ? [""] : []),
    ...brief.flatMap((cause) => wrapped(titleOf(cause), 2)),
    ...(brief.length > 0
      ? [`  --json has the edits for these${more > 0 ? `, and ${countOf(more, "more cause")}` : ""}.`]
      : []),
  ];
}

function titleOf({ tool, argument, why, reason, origins, conversations }: StopCause): string {
  const cause =
    why === "other-origin" && origins.length > 0 ? `the value came from ${firstOf(origins, 2)}` : (reason ?? WHY[why]);
  return `${countOf(conversations, "conversation")} at ${tool}${argument === null ? "" : `, \`${argument}\``}: ${cause}`;
}

/** The safest edit with its YAML, and then a summary of the edit that ends the most stops. */
function editLines(cause: StopCause): string[] {
  const { edits, sampled } = cause;
  const [first] = edits;
  if (!first) return wrapped(`No edit was found that ends it. ${howToPass(cause)}`.trimEnd(), 4, 0);
  return [...new Set([first, edits.at(-1) ?? first])].flatMap((edit) => {
    const { summary, ended, routesOpened, leaksOpened, risk, yaml } = edit;
    const opened = [
      ...(routesOpened > 0 ? [countOf(routesOpened, "route")] : []),
      ...(leaksOpened > 0 ? [countOf(leaksOpened, "leak")] : []),
    ];
    const opens = opened.length > 0 ? `OPENS ${opened.join(" and ")}` : "opens no route";
    const line = `${edit === first ? "Edit" : "Or"}: ${summary}. Ends ${ended} of ${sampled} replayed, and ${opens}. An attacker can ${risk}.`;
    return [...wrapped(line, 4, 0), ...(edit === first ? verbatim(yaml, 6) : [])];
  });
}
