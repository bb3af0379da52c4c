/**
 * How sure it is that a value is used as a URL, and for what:
 * - `link`: a client follows or loads it.
 * - `code`: a client loads it as a script or a style sheet, so even a `data:` URL can lead elsewhere.
 * - `guess`: it stands where a URL may, but `std::move` in `calls[0](std::move(a))` does too. Only known schemes count.
 * - `base`: relative links are resolved against it.
 */
export type LinkUse = "link" | "code" | "guess" | "base";

/** Collects the links that the readers of HTML, Markdown and CSS find. */
export interface LinkCollector {
  /** A URL as the markup gives it to a client, with the markup's own escapes undone. */
  target(url: string, use: LinkUse): void;
  /** An HTML document inside this one. */
  document(html: string): void;
  /** Something that may lead anywhere, such as a script. */
  unreadable(what: string): void;
  /** Counts work, in characters read. It throws `TooMuchMarkup` once there has been too much. */
  spend(characters: number): void;
}

/** Ends the search of a text that is past a limit. */
export class TooMuchMarkup extends Error {}
