export { explanationOf } from "./explanations.js";
export { protect } from "./protect.js";
