import type { Leaks, OpenLeak } from "../../../analysis/src/index.js";
import { append, countOf } from "../../../core/src/index.js";
import { number } from "./numbers.js";
import { shareClosed, withoutToolPrefix } from "./policy-protection.js";
import { firstOf, wrapped } from "./wrap.js";

const MAX_NAMES = 6;

const WHY: Readonly<Record<OpenLeak["why"], string>> = {
  "not-private": "the source seems private, and isn't marked so",
  "no-audience": "no audience says who sees the call",
  accepted: "a known pattern takes the attacker's target",
};

export function leakLines(leaks: Leaks): string[] {
  const { routes, closed, closedByDistance, open, unmarked, undrilled, observed } = leaks;
  const sources = leaks.private.length + unmarked.length;
  if (leaks.private.length === 0) {
    const advice = `These seem to be: ${firstOf(unmarked.map(withoutToolPrefix), MAX_NAMES)}. Give them \`private: true\`, and each tool that sends an \`audience\`.`;
    return [
      "Leaks: not drilled and not checked, since nothing is private",
      ...(sources > 0 ? wrapped(advice, 2, 0) : []),
    ];
  }
  const notes = [
    closedByDistance > 0 && `Only distance closes ${countOf(closedByDistance, "route")}.`,
    undrilled.length > 0 && `No text and audience, and so no drill: ${firstOf(undrilled, MAX_NAMES)}`,
  ].flatMap((note) => (note ? wrapped(note, 2) : []));
  if (routes === 0) return ["Leaks: not drilled, since the traces show no tool that sends text to others", ...notes];
  const shape = `${countOf(sources, "private source")} to ${countOf(routes / sources, "audience")}`;
  return [
    `Leaks: ${number(closed)} of ${countOf(routes, "route")} closed (${shareClosed(closed, routes)})${observed.length > 0 ? " once enforced" : ""}, from ${shape}`,
    ...openLeakLines(open, "open"),
    ...notes,
  ];
}

/** The leaks grouped by what leaves them open. */
export function openLeakLines(leaks: readonly OpenLeak[], state: string, when = ""): string[] {
  const groups = new Map<OpenLeak["why"], OpenLeak[]>();
  for (const leak of leaks) append(groups, leak.why, leak);
  return [...groups].flatMap(([why, group]) => {
    const names = (nameOf: (leak: OpenLeak) => string | readonly string[]): string =>
      firstOf([...new Set(group.flatMap(nameOf))], MAX_NAMES);
    return [
      ...wrapped(`${number(group.length)} ${state}: ${when}${WHY[why]}`, 2),
      ...wrapped(`from ${names(({ source }) => withoutToolPrefix(source))}`, 4, 5),
      ...wrapped(
        `to   ${names(({ tool, argument }) => (argument === null ? `${tool} (public)` : `${tool}.${argument}`))}`,
        4,
        5,
      ),
      ...(when ? [] : wrapped(`fix  ${names(({ fixes }) => fixes)}`, 4, 5)),
    ];
  });
}
