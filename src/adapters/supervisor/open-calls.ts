import type { Job } from "./job.ts";

/** The calls that await a reply, by ids that count up from 1. A Map this busy costs a long run much garbage collection. */
export class OpenCalls {
  size = 0;
  #slots: (Job | undefined)[] = [];
  #firstId = 1;
  /** Every slot before this one is empty. */
  #oldest = 0;
  #highestAnswered = 0;

  get oldestId(): number {
    return this.#firstId + this.#oldest;
  }

  get lastId(): number {
    return this.#firstId + this.#slots.length - 1;
  }

  /** Whether a later call has been answered, which shows that this one is not waiting in a queue. */
  isSkipped(id: number): boolean {
    return id < this.#highestAnswered;
  }

  skipped(): Job[] {
    return this.#slots.filter((job, index): job is Job => job !== undefined && this.isSkipped(this.#firstId + index));
  }

  /** Gives the call's id. */
  add(job: Job): number {
    this.size++;
    return this.#firstId + this.#slots.push(job) - 1;
  }

  get(id: number): Job | undefined {
    return this.#slots[id - this.#firstId];
  }

  delete(id: number): void {
    this.size--;
    if (id > this.#highestAnswered) this.#highestAnswered = id;
    this.#slots[id - this.#firstId] = undefined;
    while (this.#oldest < this.#slots.length && !this.#slots[this.#oldest]) this.#oldest++;
    if (this.#oldest * 2 >= this.#slots.length) this.#dropFirst(this.#oldest);
  }

  takeAll(): Job[] {
    const jobs = this.#slots.filter((job) => job !== undefined);
    this.#dropFirst(this.#slots.length);
    this.size = 0;
    return jobs;
  }

  #dropFirst(count: number): void {
    this.#slots = this.#slots.slice(count);
    this.#firstId += count;
    this.#oldest = 0;
  }
}
