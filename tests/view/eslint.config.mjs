// The rules for fabview's page.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      'eqeqeq': 'error',
      'max-len': ['error', 140],
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      // Source text and names must stay text.
      'no-restricted-properties': [
        'error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property })),
      ],
    },
  },
];
