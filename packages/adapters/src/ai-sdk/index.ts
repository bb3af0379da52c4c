export { type GenerateOptions, protect } from "./protect.js";
