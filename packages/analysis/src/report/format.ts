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
  // Both ends, since long ids and paths often differ only at the last.
  const cut = [...characters.slice(0, LONGEST_NAME / 2), "…", ...characters.slice(-LONGEST_NAME / 2)].join("");
  return html`<bdi class="name" title="${text}">${cut}</bdi>`;
}

export function range(from: number, to: number): string {
  return from === to ? number(from) : `${number(from)} to ${number(to)}`;
}
