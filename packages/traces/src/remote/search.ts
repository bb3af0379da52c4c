import type { Span } from "../spans/span.js";

/** Milliseconds since 1970. Both ends are included. */
export interface TimeWindow {
  readonly start: number;
  readonly end: number;
}

/** Narrows a search to the traces in which a span or a resource has this attribute. */
export interface AttributeMatch {
  readonly key: string;
  readonly value: string;
}

export interface SearchPage {
  /** How many traces the search found. */
  readonly count: number;
  /** How many of them last through the whole window, so that every smaller window would find them too. */
  readonly lasting: number;
  /** The limit that was applied, which the server may have lowered. */
  readonly limit: number;
  /** Whether it has anything that no earlier page had. */
  readonly hasNew: boolean;
  /** The spans of its traces that no earlier page gave. */
  spans(): AsyncIterable<readonly Span[]> | Iterable<readonly Span[]>;
}

/**
 * One search of a trace store. Neither Jaeger nor Tempo can give a next page, so `searchWindows` asks for ever smaller
 * windows of time instead.
 */
export interface TraceSearch {
  /** The smallest difference in time that the server can tell. */
  readonly tickMillis: number;
  readonly pageSize: number;
  /** Whether the server may lower the limit without saying so. */
  readonly capsSilently: boolean;
  /** How many of the latest milliseconds the server leaves out of every search. */
  readonly hiddenMillis: number;
  /** Gives `too long` if the server refuses to search so long a window. */
  page(window: TimeWindow, limit: number, match?: AttributeMatch): Promise<SearchPage | "too long">;
}

export type Warn = (cause: string) => void;
