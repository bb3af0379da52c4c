export const EXIT = {
  done: 0,
  /** A `--fail-on` condition held. */
  failOn: 1,
  /** Bad usage or input, or anything else that kept the command from an answer. */
  trouble: 2,
} as const;
