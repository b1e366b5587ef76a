const NAMED_IMPORT = /^import (\{[^}]*\}) from ("node:[^"]+");$/gm;

/**
 * A bundler plugin that takes Node's own modules from `process.getBuiltinModule`. An `import` resolves each one anew in every
 * chunk, and loads all that it could export, which is a twentieth of a short run.
 */
export function builtInModules() {
  return {
    name: "built-in-modules",
    renderChunk: (code, { fileName }) =>
      fileName.endsWith(".js")
        ? code.replace(
            NAMED_IMPORT,
            (_, names, id) => `const ${names.replaceAll(" as ", ": ")} = process.getBuiltinModule(${id});`,
          )
        : null,
  };
}
