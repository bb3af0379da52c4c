import type { generateText, OutputInterface, streamText, ToolSet } from "ai";

export type Context = Record<string, unknown>;

type StreamOptions<Tools extends ToolSet, Runtime extends Context, Output extends OutputInterface> = Parameters<
  typeof streamText<Tools, Runtime, Output>
>[0];

type GenerateOptions<Tools extends ToolSet, Runtime extends Context, Output extends OutputInterface> = Parameters<
  typeof generateText<Tools, Runtime, Output>
>[0];

/** The options of `generateText` or `streamText`. One type for both, so that callbacks get their parameters' types. */
export type CallOptions<Tools extends ToolSet, Runtime extends Context, Output extends OutputInterface> = StreamOptions<
  Tools,
  Runtime,
  Output
> &
  GenerateOptions<Tools, Runtime, Output>;
