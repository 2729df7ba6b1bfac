// Jest's own ESM mode fails on Node 20, so ESM-only packages are compiled to CommonJS like the source.
const fontkit = ['fontkit', 'brotli', 'dfa', 'restructure', 'unicode-properties', 'unicode-trie'];
const esmOnly = ['@nestjs', '@faker-js', '@litertjs', 'entities', 'iconv-lite', 'jose', 'parse5', 'uuid', ...fontkit];

module.exports = {
  testMatch: ['<rootDir>/{apps,libs,test}/**/*.spec.ts'],
  // Suites that need more programs than the two servers run in `npm run test:full`.
  testPathIgnorePatterns: ['/node_modules/', '\\.full\\.spec\\.ts$'],
  modulePathIgnorePatterns: ['<rootDir>/dist/'],
  moduleNameMapper: { '^@blotter/(.*)$': '<rootDir>/libs/$1/src', '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1'] },
  transform: {
    '\\.(ts|m?js)$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
        },
      },
    ],
  },
  transformIgnorePatterns: [`/node_modules/(?!(${esmOnly.join('|')})/)`],
  testTimeout: 180_000,
};
