// For tests, which run a command line in their own process.
export { main } from "../cli/program.ts";
