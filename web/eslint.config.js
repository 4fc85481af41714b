import js from "@eslint/js";
import globals from "globals";

// It runs from the repository's root, so that it reaches the replays' script too.
export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_$" }],
    },
  },
  { files: ["web/tests/**", "web/*.js"], languageOptions: { globals: globals.node } },
];
