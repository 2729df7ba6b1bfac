module.exports = {
  ...require('./jest.config.js'),
  testMatch: ['<rootDir>/{apps,libs,test}/**/*.full.spec.ts'],
  testPathIgnorePatterns: ['/node_modules/'],
  testTimeout: 600_000,
};
