// A folder may import only from the layers below its own.
const layers = [
  ['main.ts', 'cli.ts', 'cli/', 'serve.ts', 'app.module.ts'],
  ['reports/', 'privacy/', 'storefront/', 'openapi/', 'metrics/'],
  ['purchases/'],
  ['catalog/'],
  ['cache/', 'rate-limit/', 'lock/', 'webhooks/'],
  ['outbox/'],
  ['auth/'],
  ['platform/'],
];
const anyOf = (folders) => `^src/(${folders.join('|')})`;

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'every-file-has-a-layer',
      severity: 'error',
      from: {},
      to: { path: '^src/', pathNot: anyOf(layers.flat()) },
    },
    {
      name: 'no-dev-dependencies',
      severity: 'error',
      from: {},
      to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only', 'npm'] },
    },
    ...layers.slice(1).map((layer, above) => ({
      name: 'imports-point-down',
      severity: 'error',
      from: { path: anyOf(layer) },
      to: { path: anyOf(layers.slice(0, above + 1).flat()) },
    })),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node'] },
  },
};
