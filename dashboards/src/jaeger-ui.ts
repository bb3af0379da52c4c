import { ATTRIBUTE } from "../../packages/core/src/index.js";
import { CLOSE_SEARCHES, jaegerSearch, STOPPED_SEARCHES } from "./searches.js";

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

/** Jaeger searches one service at a time, and a link pattern can't read a span's service. So each has its own links. */
export function jaegerUi(services: readonly string[]): object {
  return {
    monitor: { menuEnabled: true },
    menu: services.map((service) => ({
      label: services.length > 1 ? `spangate: ${service}` : "spangate",
      items: [...STOPPED_SEARCHES, ...CLOSE_SEARCHES].map(({ title, attributes }) => ({
        label: title,
        url: jaegerSearch(encodeURIComponent(service), attributes),
        anchorTarget: "_self",
      })),
    })),
    linkPatterns: services.flatMap((service) =>
      TAG_LINKS.map(({ key, finds = key, text }) => ({
        type: "tags",
        key,
        // Jaeger percent-encodes what it puts in place of #{…}.
        url: jaegerSearch(encodeURIComponent(service), { [finds]: `#{${key}}` }),
        text: `${text} in ${service}`,
      })),
    ),
  };
}
