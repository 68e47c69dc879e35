// The rules for the VS Code extension and the tests that play an editor.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { sourceType: 'commonjs', globals: globals.node },
    rules: { 'eqeqeq': 'error', 'max-len': ['error', 140], 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
];
