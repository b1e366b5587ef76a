import { queues } from "./host.mjs";

export default {
  name: "fold",
  hosts: { queues },
  skips: {
    "fold-reference": [],
    "fold-python": ["F-Host/*", "F-Finding/*", "F-Taint/names-the-source"],
  },
};
