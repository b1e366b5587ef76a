import { after, describe, it } from "node:test";
import { messageOf } from "../base/errors.ts";
import type { Suite } from "../model/suite.ts";
import { printToStderr } from "../report/terminal.ts";
import { type DescribeSuiteOptions, registerSuite } from "../test-runners/register-suite.ts";
import type { TestRunner } from "../test-runners/register-tests.ts";
import { type DescribeWriterOptions, registerWriter } from "../test-runners/register-writer.ts";
import type { Contract } from "../writers/contract.ts";
import type { WriterFactory } from "../writers/writer.ts";

/** Node 22, and 24 before 24.15, exit 0 when only a hook throws, and then overlook the file's exit code too. */
function failFile(error: unknown): void {
  printToStderr(process, `concordat: ${messageOf(error)}\n`);
  process.exitCode = 1;
}

const runner: TestRunner = {
  describe: (name, body) => void describe(name, body),
  test: (name, body) => void it(name, (context) => body((why) => context.skip(why))),
  afterAll: (body) => after(() => body().catch(failFile)),
};

/** Adds a test for each case of a suite, or of the suite at a path. */
export function describeSuite(suite: Suite | string, options: DescribeSuiteOptions = {}): void {
  registerSuite(runner, suite, options);
}

/** Adds a test for each step and each check of a contract. */
export function describeWriterConformance(
  contract: Contract,
  factory: WriterFactory,
  options: DescribeWriterOptions = {},
): void {
  registerWriter(runner, contract, factory, options);
}
