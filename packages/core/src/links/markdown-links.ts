import { LIMITS } from "../limits.js";
import { parsers } from "../parsers.js";
import { isOneOf } from "../text/characters.js";
import { type LinkCollector, TooMuchMarkup } from "./collector.js";
import { readHtml } from "./html-links.js";

const MAY_HOLD_LINK = /\][(:]|<[a-z]/i;
const MARK = /[\n\r[<>`&\\*+-]|\d[.)]/g;
/** What may come before a destination: spaces, and a new line with the marks of a block quote. */
const GAP = /[ \t]*(?:[\r\n][\s>]*)?/y;
const ENDS_DEFINITION = /[ \t]*(?:[\r\n"'(]|$)/y;

let shared: ReturnType<typeof createParser> | undefined;

/**
 * Reports the links in Markdown, and in the HTML that it renders to.
 *
 * Renderers disagree on what is code, a table or a label. So beside CommonMark's reading, each destination is read
 * wherever it stands.
 */
export function readMarkdown(text: string, found: LinkCollector): void {
  if (!MAY_HOLD_LINK.test(text)) return;
  checkMarks(text);
  readDestinations(text, found);
  // The text's own scripts are reported when it is read as HTML.
  const skipScripts = (): boolean => true;
  readHtml(parser().render(text, { hasSvg: /<svg/i.test(text) }), found, skipScripts);
  // A tag can run over several lines of a block quote, whose marks are then no part of it.
  const unquoted = text.replace(/([\r\n])[ \t]*>[ \t>]*/g, "$1");
  if (unquoted.length < text.length) readHtml(unquoted, found, skipScripts);
}

function parser(): ReturnType<typeof createParser> {
  shared ??= createParser();
  return shared;
}

function createParser() {
  // Emphasis changes no link. The rule for definitions takes quadratic time, and `readDestinations` finds them.
  const markdown = new (parsers.markdown())("commonmark").disable(["emphasis", "reference"]);
  markdown.validateLink = () => true;
  // Renderers escape more than this, but only a backslash's escape changes the host.
  markdown.normalizeLink = escapeBackslashes;
  markdown.normalizeLinkText = (text) => text;
  // `vector<std::string>` holds an autolink, so its scheme has to be a known one.
  const { rules } = markdown.renderer;
  rules.link_open = (tokens, index, options, _env, renderer) => {
    const tag = renderer.renderToken(tokens, index, options);
    if (tokens[index]?.markup !== "autolink") return tag;
    return tag.replace("href", "data-href").replace(/\|[^"]*/, withoutSlackLabel);
  };
  // Other renderers wrap a bare URL in a tag, which cuts it out of an SVG style sheet and joins what was around it.
  // A comment stands for that tag, so that such a sheet counts as unreadable.
  rules.text = (tokens, index, _options, env) => {
    const content = tokens[index]?.content ?? "";
    return markdown.utils.escapeHtml(content) + (env?.hasSvg && /\/\/|\\/.test(content) ? "<!---->" : "");
  };
  return markdown;
}

/** Slack writes `<https://example.com|label>`. The label is dropped, unless it could send a Markdown link elsewhere. */
function withoutSlackLabel(label: string): string {
  return /[@?%]|\.\./.test(label) ? label : "";
}

function escapeBackslashes(url: string): string {
  return url.replaceAll("\\", "%5C");
}

function checkMarks(text: string): void {
  if (text.length <= LIMITS.markupMarks) return;
  let marks = 0;
  for (const _ of text.matchAll(MARK)) if (++marks > LIMITS.markupMarks) throw new TooMuchMarkup();
}

/** Reads the destination of each `[label](destination)` and `[label]: destination`. */
function readDestinations(text: string, found: LinkCollector): void {
  let labelStart = -1;
  for (const { index, 0: mark } of text.matchAll(/\\[\\[\]]|\[|\][(:]?/g)) {
    if (mark.startsWith("\\")) continue;
    const defines = mark === "]:" && labelStart >= 0 && startsLine(text, labelStart);
    labelStart = mark === "[" ? index : -1;
    if (mark !== "](" && !defines) continue;
    GAP.lastIndex = index + mark.length;
    GAP.test(text);
    const start = GAP.lastIndex;
    const { ok, str, pos } = parser().helpers.parseLinkDestination(text, start, text.length);
    // Looser renderers take a destination with spaces or unmatched parentheses in it.
    const url = ok ? str : parser().utils.unescapeAll(/^<?([^\s)>]*)/.exec(text.slice(start, start + 256))?.[1] ?? "");
    found.spend(url.length);
    ENDS_DEFINITION.lastIndex = pos;
    const use = defines && ok && ENDS_DEFINITION.test(text) ? "link" : "guess";
    found.target(url, use);
    if (url.includes("\\")) found.target(escapeBackslashes(url), use);
  }
}

/** Whether only the marks of lists and block quotes come before `index` on its line. */
function startsLine(text: string, index: number): boolean {
  let start = index;
  while (isOneOf(" \t>*+-.):0123456789\ufeff", text, start - 1)) start--;
  return start === 0 || isOneOf("\r\n", text, start - 1);
}
