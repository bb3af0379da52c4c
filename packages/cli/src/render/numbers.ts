import type { Interval } from "../../../analysis/src/index.js";

export function number(value: number | null): string {
  return value?.toLocaleString("en-US") ?? "-";
}

export function percent(share: number | null): string {
  return share === null ? "-" : `${(share * 100).toFixed(1)}%`;
}

export function percentRange(interval: Interval | null): string {
  return interval?.map(percent).join(" to ") ?? "-";
}

export function pValue(p: number): string {
  return p < 0.0001 ? "<0.0001" : p.toFixed(4);
}
