export { runAsProcess } from "../cli/ending.ts";
export { main } from "../cli/program.ts";
