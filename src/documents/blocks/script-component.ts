import { toDocumentError } from "../errors.ts";
import type { Component, SourceFile } from "../frame.ts";
import { readInputs } from "../inputs.ts";
import type { Invocation } from "../invocation.ts";
import { runCode } from "../owners.ts";
import { codeNames } from "./code-names.ts";
import { RENDERING_NAME } from "./content-names.ts";
import { importScript, withNames } from "./imports.ts";
import { Operations } from "./operations.ts";

export async function scriptComponent({ path, content }: SourceFile, tag: Invocation): Promise<Component> {
  const loading = importScript(path, codeNames(tag.frame, new Operations(() => tag.scope, tag.position)));
  const { default: render, inputs } = await tag.scope.race(loading);
  if (typeof render !== "function") throw tag.error(`${path} must default-export a function from props to text`);
  return {
    meta: {},
    inputs: inputs === undefined ? undefined : readInputs(inputs, { file: path, line: 1, column: 1, offset: 0 }),
    canPlace: () => render.length > 1 || RENDERING_NAME.test(content),
    async expand(frame) {
      frame.run.actions++;
      const operations = new Operations(() => frame.scope, tag.position);
      const names = codeNames(frame, operations);
      const context = { ...names.predefined, signal: frame.scope.signal };
      const start = (): Promise<unknown> => operations.main(() => render(frame.props, context));
      const text = await withNames(names, () => runCode(frame.scope, start)).catch((error) => {
        throw toDocumentError(error, tag.position, `<${tag.name}>: ${path} threw: `);
      });
      frame.run.components.clear();
      if (typeof text !== "string")
        throw tag.error(`${path} must return text, and returned a value of type ${typeof text}`);
      frame.write(text);
    },
  };
}
