/** A `when` path that starts so reads the result. */
export const RESULT_PREFIX = "result.";
/** The keys that make a tool sensitive. */
export const SINK_KEYS = ["guard", "within", "requestedBy", "audience", "shell", "acts"] as const;
