export { policies, scripts } from "./arbitraries.js";
export { FAMILIES, type Family } from "./families.js";
export { type Model, runModel } from "./model.js";
export { EDGE_KINDS, search } from "./model-graph.js";
export * from "./script.js";
