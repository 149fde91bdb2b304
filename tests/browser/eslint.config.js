/* Run from the top of the project. */
import js from '@eslint/js';

const readOnly = (names) => Object.fromEntries(names.split(' ').map((name) => [name, 'readonly']));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-eval': 'error' } },
  {
    // The page's scripts share one scope, so it is tsc that finds an undefined name.
    files: ['lib/report/page/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: {
      'no-undef': 'off',
      'no-unused-vars': ['error', { vars: 'local' }],
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({
          property,
          message: 'Names are text, and never markup.',
        })),
      ],
    },
  },
  {
    files: ['tests/browser/*.js'],
    languageOptions: {
      globals: readOnly(
        'Buffer URL addEventListener console process document fetch getComputedStyle history location performance ' +
          'requestAnimationFrame setTimeout',
      ),
    },
  },
];
