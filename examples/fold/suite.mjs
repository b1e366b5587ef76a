import { queues } from "./host.mjs";

export default {
  name: "fold",
  hosts: { queues },
  spec: { minimum: { casesPerRule: 2 } },
  mutants: { minimum: 0.8 },
  skips: {
    "fold-reference": [],
    "fold-python": ["F-Host/*", "F-Finding/*", "F-Taint/names-the-source"],
  },
};
