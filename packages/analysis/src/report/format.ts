import { type Html, html } from "./html.js";

const NONE = "–";
const LONGEST_NAME = 120;

export function number(value: number | null): string {
  return value === null ? NONE : value.toLocaleString("en-US", { maximumSignificantDigits: 15 });
}

/** For estimates, whose later digits mean nothing. */
export function rounded(value: number): string {
  const extreme = value !== 0 && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e6);
  return value.toLocaleString("en-US", { maximumSignificantDigits: 3, notation: extreme ? "scientific" : "standard" });
}

/** Never rounds "a few" to none, nor "nearly all" to all. */
export function percent(rate: number | null): string {
  if (rate === null) return NONE;
  if (rate > 0 && rate < 0.0005) return "<0.1%";
  if (rate < 1 && rate >= 0.9995) return ">99.9%";
  const digits = Number.isInteger(rate) ? 0 : 1;
  return rate.toLocaleString("en-US", { style: "percent", minimumFractionDigits: digits, maximumFractionDigits: 1 });
}

export function interval(bounds: readonly [low: number, high: number] | null): string {
  return bounds ? bounds.map(percent).join(" to ") : NONE;
}

export function pValue(p: number): string {
  return p < 0.001 ? "<0.001" : rounded(p);
}

/** A name from a trace, isolated so that right-to-left text doesn't reorder its neighbours. */
export function name(text: string): Html {
  const characters = [...text];
  if (characters.length <= LONGEST_NAME) return html`<bdi class="name">${text}</bdi>`;
  // Keep both ends, since long ids and paths often differ only at the end.
  const cut = [...characters.slice(0, LONGEST_NAME / 2), "…", ...characters.slice(-LONGEST_NAME / 2)].join("");
  return html`<bdi class="name" title="${text}">${cut}</bdi>`;
}

export function range(from: number, to: number): string {
  return from === to ? number(from) : `${number(from)} to ${number(to)}`;
}

export function agentName(agent: string): Html {
  return agent === "" ? html`<i>unnamed agent</i>` : name(agent);
}

/** The first few names, and a count of the rest. */
export function names(all: readonly string[], shown: number): Html {
  const more = all.length > shown && html` <span class="more">and ${number(all.length - shown)} more</span>`;
  return html`${all.slice(0, shown).map((each, at) => html`${at > 0 && ", "}${name(each)}`)}${more}`;
}

/** Turns text between backticks into `<code>`. */
export function withCode(sentence: string): Html {
  return html`${sentence.split("`").map((part, at) => (at % 2 === 1 ? html`<code><bdi>${part}</bdi></code>` : part))}`;
}

const IN_UTC = { timeZone: "UTC", hourCycle: "h23" } as const;
const DATE = { day: "numeric", month: "short", year: "numeric" } as const;
const CLOCK = { hour: "2-digit", minute: "2-digit" } as const;
const TIME_PARTS = {
  full: { ...DATE, ...CLOCK },
  date: DATE,
  day: { day: "numeric", month: "short" },
  clock: CLOCK,
} as const;

/** Always in UTC, so that the page is the same wherever it is written. */
export function time(iso: string, parts: keyof typeof TIME_PARTS = "full"): string {
  return new Date(iso).toLocaleString("en-GB", { ...IN_UTC, ...TIME_PARTS[parts] });
}
