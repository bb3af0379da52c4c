export { protect } from "./protect.js";
