import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const source = { files: ['{apps,libs}/*/src/**/*.{ts,tsx}'], ignores: ['**/*.spec.ts'] };

export default defineConfig(
  { ignores: ['dist', 'libs/db/src/generated'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    rules: {
      'no-undef': 'off',
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  { files: ['*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    ...source,
    extends: [ts.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
