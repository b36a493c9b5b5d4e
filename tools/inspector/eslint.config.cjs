// tools/lint installs these two in the build folder, and puts that on NODE_PATH.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-restricted-properties": ["error", { property: "innerHTML" }] } },
];
