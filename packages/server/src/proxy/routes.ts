import { own } from "../../../core/src/index.js";
import { Refusal } from "../http/refusal.js";
import { anthropic } from "./apis/anthropic.js";
import type { Api } from "./apis/api.js";
import { chat } from "./apis/chat.js";
import { responses } from "./apis/responses.js";

// Routes are known by their end, since a provider may put anything in front: `/v1`, or `/openai/deployments/NAME`.

const MODEL_ROUTES: readonly (readonly [RegExp, Api])[] = [
  [/\/chat\/completions\/?$/, chat],
  [/\/responses\/?$/, responses],
  [/(?<!\/threads\/[^/]+)\/messages\/?$/, anthropic],
];

/**
 * Routes whose answers never hold a call. Stored responses, batch results and files' contents may, so they aren't here.
 */
const HARMLESS_ROUTES: Readonly<Record<string, RegExp>> = {
  GET: /^(?:(?!\/(?:responses|conversations|completions|batches|threads|files)\/).)*\/(?:models(?:\/[^/]+){0,2}|files(?:\/[^/]+)?)\/?$/,
  POST: new RegExp(
    "/(?:embeddings|moderations|files|uploads(?:/[^/]+/(?:parts|complete|cancel))?|audio/(?:speech|transcriptions|translations)|images/(?:generations|edits|variations)" +
      "|messages/count_tokens|responses/(?:input_tokens|compact)|conversations(?:/[^/]+/items)?)/?$",
  ),
  DELETE: /\/(?:responses|files|conversations|conversations\/[^/]+\/items)\/[^/]+$/,
  HEAD: /^/,
};

/**
 * Paths that the upstream might resolve differently than the proxy does, which would let a model route pass unjudged.
 */
const AMBIGUOUS_PATH = /^(?!\/)|\/\/|\/\.\.?(?:\/|$)|[\\;#]|%(?:2e|5c|25|00|3f|23|3b)|%2f\.\./i;

/** The API that a request speaks, if it is one for a model's answer. @throws Refusal */
export function routeOf(method: string, path: string): Api | "harmless" | "unknown" {
  if (AMBIGUOUS_PATH.test(path)) throw new Refusal(400, "the path must start with one slash, and have no dot segments");
  const api = method === "POST" ? MODEL_ROUTES.find(([route]) => route.test(path))?.[1] : undefined;
  if (api) return api;
  const harmless = own(HARMLESS_ROUTES, method)?.test(path.replace(/%2f/gi, "/"));
  return harmless ? "harmless" : "unknown";
}

/** The provider's conversation that a request on another route adds to or deletes from. */
export function conversationChangedBy(method: string, path: string): string | undefined {
  return method === "GET" ? undefined : /\/conversations\/([^/]+)/.exec(path)?.[1];
}
