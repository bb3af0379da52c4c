import type { generateText, OutputInterface, streamText, ToolSet } from "ai";

/** The options of `generateText` or `streamText`. One type for both, so that callbacks get their parameters' types. */
export type GenerateOptions<
  Tools extends ToolSet,
  Runtime extends Record<string, unknown>,
  Output extends OutputInterface,
> = Parameters<typeof streamText<Tools, Runtime, Output>>[0] &
  Parameters<typeof generateText<Tools, Runtime, Output>>[0];
