export { policies, scripts } from "./arbitraries.js";
export { type Model, runModel } from "./model.js";
export { EDGE_KINDS, search } from "./model-graph.js";
export * from "./script.js";
