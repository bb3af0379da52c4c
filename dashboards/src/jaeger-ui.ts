import { ATTRIBUTE } from "../../packages/core/src/index.js";
import { CLOSE_SEARCHES, jaegerSearch, STOPPED_SEARCHES, tagsFilter } from "./searches.js";

/** A click on the tag `key` finds the spans whose tag `finds`, or else the same tag, has its value. */
const TAG_LINKS: readonly { key: string; finds?: string; text: string }[] = [
  { key: ATTRIBUTE.conversationId, text: "Every trace of this conversation" },
  { key: ATTRIBUTE.parentConversation, finds: ATTRIBUTE.conversationId, text: "The parent conversation" },
  { key: ATTRIBUTE.toolName, text: "Calls of this tool" },
  { key: ATTRIBUTE.verdict, text: "Calls with this verdict" },
  { key: ATTRIBUTE.rule, text: "Calls that this rule stopped" },
  { key: ATTRIBUTE.policyHash, text: "Traces under this policy" },
  { key: ATTRIBUTE.planHash, text: "Traces under this plan" },
  { key: ATTRIBUTE.previousPlanHash, finds: ATTRIBUTE.planHash, text: "Traces under the replaced plan" },
];

const LOOKBACK_DAYS = 2;

const search = (service: string, filter: string): string =>
  jaegerSearch(encodeURIComponent(service), { lookback: `${LOOKBACK_DAYS}d` }, filter);

/**
 * Jaeger searches one service at a time, and a link pattern can't read a span's service. So each has its own links.
 * `filters` replaces the search of those tags that it names.
 */
function config(services: readonly string[], filters: Readonly<Record<string, string>> = {}): object {
  return {
    monitor: { menuEnabled: true },
    menu: services.map((service) => ({
      label: services.length > 1 ? `spangate: ${service}` : "spangate",
      items: [...STOPPED_SEARCHES, ...CLOSE_SEARCHES].map(({ title, attributes }) => ({
        label: title,
        url: search(service, tagsFilter(attributes)),
        anchorTarget: "_self",
      })),
    })),
    linkPatterns: services.flatMap((service) =>
      TAG_LINKS.map(({ key, finds = key, text }) => ({
        type: "tags",
        key,
        url: search(service, filters[key] ?? tagsFilter({ [finds]: `#{${key}}` })),
        text: `${text} in ${service}`,
      })),
    ),
  };
}

/**
 * Jaeger percent-encodes what it puts in place of #{…}, but doesn't escape it for the JSON of `tags`. A model can
 * invent a tool's name, so here that link goes by the span's name.
 */
export function jaegerUiJson(services: readonly string[]): object {
  return config(services, { [ATTRIBUTE.toolName]: `operation=execute_tool%20#{${ATTRIBUTE.toolName}}` });
}

/** The config as a script, which can do what JSON can't: read the clock, and escape a tag's value. */
export function jaegerUiScript(services: readonly string[]): string {
  // Jaeger pastes the script into its page with a replacement that gives `$` a meaning, and `<` could end the element.
  const data = JSON.stringify(config(services), null, 2).replaceAll("$", "\\u0024").replaceAll("<", "\\u003c");
  return `function UIConfig() {
  const config = ${data.replaceAll("\n", "\n  ")};

  // In microseconds. The end is a day ahead, since the page may stay open.
  const day = 86400e6;
  const now = Date.now() * 1000;
  const period = "&start=" + (now - ${LOOKBACK_DAYS} * day) + "&end=" + (now + day);
  for (const { items } of config.menu) for (const item of items) item.url += period;
  for (const pattern of config.linkPatterns) {
    const { key, url } = pattern;
    const escaped = (value) => encodeURIComponent(JSON.stringify(String(value)).slice(1, -1));
    const template = (tags) => url.replace("#{" + key + "}", escaped(tags[key])) + period;
    pattern.url = { parameters: [key], template };
  }
  return config;
}
`;
}
