import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import n from 'eslint-plugin-n';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Each core folder may import only from those before it. */
const LAYERS = ['system', 'secrets', 'ledger', 'session', 'agents', 'brief', 'handoff', 'baton', 'team', 'app'];
const FRONT_ENDS = ['extension', 'cli', 'mcp'];
/** What VS Code has shipped since 1.99. */
const EDITOR_NODE = '^20.18 || >=22.14';

const folders = (names) => `^\\.\\.?/(.*/)?(${names.join('|')})/`;
const editor = { regex: '^vscode$', message: 'Only src/extension may import vscode.' };
const nodeBuiltIns = {
  regex: `^(node:.*|${builtinModules.filter((name) => !name.includes('/')).join('|')})$`,
  message: 'This code also runs in a browser.',
};

const forbid = (files, ...patterns) => ({
  files,
  rules: {
    'no-restricted-imports': ['error', { patterns }],
    // The rule above does not see import().
    'no-restricted-syntax': [
      'error',
      ...patterns.map(({ regex, message }) => ({
        selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002F')}/]`,
        message,
      })),
    ],
  },
});

export default defineConfig(
  { ignores: ['dist', '.cache', 'test/fixtures'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['webview/**', 'test/e2e/**', 'test/rig/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['src/**/*.ts'],
    extends: [ts.configs.strictTypeChecked],
    plugins: { n },
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      // The types are Node 26's, but the source also runs on the Node inside VS Code 1.99.
      'n/no-unsupported-features/node-builtins': ['error', { version: EDITOR_NODE, allowExperimental: true }],
      'n/no-unsupported-features/es-syntax': ['error', { version: EDITOR_NODE }],
      'max-lines': ['error', 400],
    },
  },
  {
    files: ['test/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'Await it, or the test cannot fail.',
        },
      ],
    },
  },
  {
    files: ['src/core/**'],
    rules: {
      'no-console': 'error',
      'no-restricted-properties': [
        'error',
        ...['env', 'exit', 'stdout', 'stderr', 'cwd'].map((property) => ({
          object: 'process',
          property,
          message: 'The core is handed its environment, and never prints or exits.',
        })),
      ],
    },
  },
  LAYERS.map((layer, index) =>
    forbid([`src/core/${layer}/**`], editor, {
      regex: folders([...LAYERS.slice(index + 1), ...FRONT_ENDS, 'protocol', 'views']),
      message: `core/${layer} may import only the core folders before it.`,
    }),
  ),
  FRONT_ENDS.map((name) =>
    forbid([`src/${name}/**`], ...(name === 'extension' ? [] : [editor]), {
      regex: folders(FRONT_ENDS.filter((other) => other !== name)),
      message: 'Front ends import the core, never each other.',
    }),
  ),
  forbid(['src/views/**'], editor, { regex: folders(FRONT_ENDS), message: 'View models serve every front end.' }),
  forbid(['src/protocol/**', 'webview/**'], editor, nodeBuiltIns, {
    regex: folders(['core', 'views', ...FRONT_ENDS]),
    message: 'Views know only the protocol.',
  }),
);
