import { existsSync, readFileSync } from 'node:fs';

const fromRoot = (path) => new URL(`../../${path}`, import.meta.url);
const readJson = (path) => JSON.parse(readFileSync(fromRoot(path), 'utf8'));

// Jest loads everything as CommonJS, so packages of ES modules are compiled along with our code.
const esmPackages = Object.keys(readJson('package-lock.json').packages)
  .filter((path) => path && existsSync(fromRoot(`${path}/package.json`)))
  .filter((path) => readJson(`${path}/package.json`).type === 'module')
  .map((path) => path.split('node_modules/').at(-1));

const compile = (parser) => [
  '@swc/jest',
  {
    jsc: {
      parser,
      target: 'es2023',
      keepClassNames: true,
      transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
    },
    module: { type: 'commonjs' },
  },
];

export default {
  roots: ['<rootDir>/src', '<rootDir>/test'],
  testMatch: ['<rootDir>/test/**/*.test.ts'],
  transform: {
    '\\.ts$': compile({ syntax: 'typescript', decorators: true }),
    'node_modules/.*\\.m?js$': ['@swc/jest', { jsc: { target: 'es2023' } }],
  },
  transformIgnorePatterns: [`/node_modules/(?!.*node_modules/|(${esmPackages.join('|')})/)`],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  globalSetup: '<rootDir>/test/support/global-setup.js',
  globalTeardown: '<rootDir>/test/support/global-teardown.js',
  testTimeout: 60_000,
  // Tests mostly wait, but each file runs several servers beside its own process.
  maxWorkers: 2,
};
