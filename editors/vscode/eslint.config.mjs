import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["out", "eslint.config.mjs"] },
  typescript.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
);
