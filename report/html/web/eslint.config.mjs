import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    files: ["*.js"],
    // The scripts are joined into one, so their top-level names are shared; tsc checks those.
    languageOptions: {sourceType: "script"},
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", {vars: "local"}],
      "no-restricted-properties": ["error", {property: "innerHTML"}, {property: "outerHTML"}, {property: "insertAdjacentHTML"}],
      "eqeqeq": "error",
      "prefer-const": "error",
    },
  },
];
