import { plainText } from "../../../core/src/index.js";
import { InputError } from "../../../traces/src/index.js";
import type { StoppedCall } from "../findings/findings.js";

/** @throws InputError unless it is an http or https URL with `{traceId}` and no password. */
export function checkTraceUrl(template: string): void {
  const sample = filled(template, { traceId: "0", spanId: "0" });
  if (!/^https?:\/\//i.test(template) || !URL.canParse(sample) || !template.includes("{traceId}")) {
    throw new InputError(
      "the trace URL must start with http:// or https:// and hold {traceId}, as in https://jaeger.example.com/trace/{traceId}",
    );
  }
  const { username, password } = new URL(sample);
  if (username || password)
    throw new InputError("the trace URL has a login, which everyone who gets the report would see");
}

/** With no template, a call that was read from a Jaeger links to its trace in that Jaeger. */
export function traceLink(
  call: StoppedCall,
  template: string | undefined,
  jaegerUrls: readonly string[],
): string | undefined {
  const chosen = template ?? (jaegerUrls.includes(call.file) ? `${call.file}/trace/{traceId}?uiFind={spanId}` : "");
  return call.traceId !== null && /^https?:\/\//i.test(chosen) ? filled(chosen, call) : undefined;
}

function filled(template: string, ids: Pick<StoppedCall, "traceId" | "spanId">): string {
  return template.replace(/\{(traceId|spanId)\}/g, (_, key: keyof typeof ids) =>
    encodeURIComponent(plainText(ids[key] ?? "")),
  );
}
