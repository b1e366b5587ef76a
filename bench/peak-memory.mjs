// Preloaded into the runner, to tell its own peak memory apart from its children's.
process.on("exit", () => console.error(`peak ${process.resourceUsage().maxRSS} kB`));
