/** A `when` path with this prefix reads the result, and not the arguments. */
export const RESULT_PREFIX = "result.";
/** The keys that make a tool sensitive. */
export const SINK_KEYS = ["guard", "within", "requestedBy", "audience", "shell", "acts"] as const;
