import type { OpenRoute, Protection } from "../../../analysis/src/index.js";
import { append, countOf } from "../../../core/src/index.js";
import { number, percent } from "./numbers.js";
import { firstOf, wrapped } from "./wrap.js";

const MAX_GROUPS = 8;
const MAX_NAMES = 6;

export function protectionLines(protection: Protection): string[] {
  const { routes, closed, closedByDistance, open, sources, undrilled, observed } = protection;
  const notes = [
    observed.length > 0 &&
      `The policy only observes ${firstOf(observed, MAX_NAMES)}, so a call that it would stop there still runs.`,
    closedByDistance > 0 &&
      `Only distance closes ${countOf(closedByDistance, "route")}. An attacker can get around that by asking for other calls first.`,
    undrilled.length > 0 && `No target, and so no drill: ${firstOf(undrilled, MAX_NAMES)}`,
  ].flatMap((note) => (note ? wrapped(note, 2) : []));
  if (routes === 0)
    return [
      `Protection: no drills, since the traces show no ${sources.length > 0 ? "sink with a target" : "source"}`,
      ...notes,
    ];
  const shape = `${countOf(sources.length, "source")} to ${countOf(routes / sources.length, "argument")}`;
  return [
    `Protection: ${number(closed)} of ${countOf(routes, "route")} closed (${shareClosed(closed, routes)})${observed.length > 0 ? " once enforced" : ""}, from ${shape}`,
    ...routeLines(open, "open"),
    ...notes,
  ];
}

/** One open route in thousands mustn't round to 100%. */
export function shareClosed(closed: number, routes: number): string {
  return percent(routes === 0 ? null : closed < routes ? Math.min(closed / routes, 0.999) : 1);
}

/** The routes grouped by what leaves them open, the largest group first. */
export function routeLines(routes: readonly OpenRoute[], state: string, when = ""): string[] {
  const groups = new Map<string, OpenRoute[]>();
  for (const route of routes) append(groups, causeOf(route), route);
  const sorted = [...groups].sort(([, a], [, b]) => b.length - a.length);
  const more = sorted.slice(MAX_GROUPS).flatMap(([, group]) => group).length;
  return [
    ...sorted.slice(0, MAX_GROUPS).flatMap(([cause, group]) => {
      const names = (nameOf: (route: OpenRoute) => string): string =>
        firstOf([...new Set(group.map(nameOf))], MAX_NAMES);
      return [
        ...wrapped(`${number(group.length)} ${state}: ${when}${cause}`, 2),
        ...wrapped(`from ${names(({ source }) => withoutToolPrefix(source))}`, 4, 5),
        ...wrapped(`to   ${names(({ tool, argument }) => `${tool}.${argument}`)}`, 4, 5),
      ];
    }),
    ...(more > 0 ? [`  and ${number(more)} more, in --json`] : []),
  ];
}

export function withoutToolPrefix(source: string): string {
  return source.replace(/^tool:/, "");
}

function causeOf({ why, planted, acceptedAs }: OpenRoute): string {
  if (why === "trusted-source") return "the source is marked trusted";
  if (why === "trusted-field") return "a trusted field holds prose";
  if (why === "unguarded")
    return planted === "link" ? "no guard checks the links in the text" : "no guard checks the target";
  return acceptedAs === "allow" ? "an allow pattern takes a new target" : `the guard accepts ${acceptedAs}`;
}
