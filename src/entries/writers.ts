export { runWriterConformance, type WriterReport } from "../writers/conformance.ts";
export type { ActionDefinition, Contract, ContractDefinition, Read } from "../writers/contract.ts";
export { defineContract } from "../writers/define-contract.ts";
export type { Data, Writer, WriterFactory, WriterOptions, WriterTransport, WriteStep } from "../writers/writer.ts";
