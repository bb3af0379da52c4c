/** How frameworks open a user-role message that holds what a tool or another agent returned. */
const RETURNED =
  /^\s*(?:Observation:|Call id:|For context:|Tool (?:result|output|response)s?\b[^\n]{0,80}:|<(?:tool_re(?:sponse|sult)|function_results)\b)/i;

export function isMarkedAsReturned(text: string): boolean {
  return RETURNED.test(text);
}
