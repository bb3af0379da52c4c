/** What the generated files must know about the stack that they are for. */
export interface Settings {
  /** Those that Jaeger's menu and tags, and the links at the top of the dashboard, search. */
  readonly services: readonly string[];
  readonly jaegerUrl: string;
  /** A page with a heading for each alert. It may use the variables of Prometheus's templates. */
  readonly runbookUrl: string;
}

export const DEFAULT_SETTINGS: Settings = {
  // The service of `spangate demo`.
  services: ["spangate-demo"],
  jaegerUrl: "http://localhost:16686",
  // Where Prometheus serves the folder that --web.user-assets names.
  runbookUrl: "{{ $externalURL }}/user/runbook.html",
};
