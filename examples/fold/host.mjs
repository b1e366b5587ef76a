// A host is code that any implementation can use, so it imports none.

class Queue {
  constructor(settings = {}) {
    this.kind = "queue";
    this.settings = settings;
  }
}

function minutes(count) {
  if (typeof count !== "number") throw new TypeError("minutes takes a number");
  return count * 60;
}

export const queues = {
  values: { "@fold/queues": { Queue, minutes, LIMITS: { retries: 5 } } },
  rules: [
    {
      id: "QUEUE001",
      phase: "pre",
      severity: "error",
      description: "An exported Queue has no `name` setting. The subject is the name of the export.",
    },
    {
      id: "QUEUE002",
      phase: "post",
      severity: "warning",
      description: "Two Queues of the project have the same `name` setting. The subject is that name.",
    },
  ],
};
