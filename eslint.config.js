import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const ENTRY_POINTS = ['cli', 'http', 'mcp', 'demo', 'client'];
const FEATURES = [
  'access',
  'alerts',
  'backup',
  'connections',
  'datasets',
  'feedback',
  'ingest',
  'judges',
  'monitors',
  'playground',
  'privacy',
  'prompts',
  'releases',
  'review',
  'monitors',
  'runs',
  'schedules',
  'search',
  'settings',
  'traces',
  'versions',
];
const SERVER_LIBRARIES = ['fastify', 'fastify-*', '@fastify/*', 'kysely', 'pg', 'pg-boss', '@electric-sql/*'];

const sourceOf = (folders) => folders.map((folder) => `server/src/${folder}/**`);
const importsOf = (folders) => ({
  regex: `^(\\.\\./)+(${folders.join('|')})/`,
  message: 'Imports point one way. See docs/architecture.md.',
});
const serverLibraries = { group: SERVER_LIBRARIES, message: 'This layer knows no database and no web server.' };
const forbid = (files, ...patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  globalIgnores(['**/dist/', '.goldtrace/']),
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['{server,sdk}/src/**/*.ts', 'migrations/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-unsafe-argument': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
    },
  },
  { files: ['dashboard/src/**', 'test/browser/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  // Vitest reads a fixture's dependencies from its destructuring pattern, which may be empty.
  { files: ['test/**'], rules: { 'no-empty-pattern': 'off' } },

  forbid(sourceOf(FEATURES), importsOf(ENTRY_POINTS)),
  forbid(sourceOf(['db']), { ...importsOf([...ENTRY_POINTS, ...FEATURES, 'engine', 'stats']), allowTypeImports: true }),
  forbid(sourceOf(['engine', 'formats']), importsOf([...ENTRY_POINTS, ...FEATURES, 'db']), serverLibraries),
  forbid(sourceOf(['stats', 'lib']), importsOf([...ENTRY_POINTS, ...FEATURES, 'db', 'engine']), serverLibraries),
  forbid(['sdk/**'], { regex: '(^|/)(server|dashboard|migrations)/', message: 'The SDK stands alone.' }),
  forbid(['dashboard/**'], {
    regex: '/server/src/(?!(lib/(conversation|json|text)|runs/describe-target)\\.ts$)',
    allowTypeImports: true,
    message: "The dashboard takes only types from the server's schemas.",
  }),
);
