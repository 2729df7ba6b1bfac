import { defineConfig } from 'vite';

const gateway = `http://127.0.0.1:${process.env.BLOTTER_PORT ?? 8410}`;

export default defineConfig({
  base: '/console/',
  resolve: { tsconfigPaths: true },
  server: { proxy: { '^/(api|a2a|rest|files|\\.well-known)\\b': gateway } },
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The Content Security Policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The first versions with light-dark().
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    license: { fileName: 'LICENSES.md' },
    reportCompressedSize: false,
    rolldownOptions: {
      // Only a few lists and predicates of the libraries are wanted, not their validators.
      treeshake: { moduleSideEffects: (id) => !id.includes('/libs/') },
      checks: { moduleLevelDirective: false },
    },
  },
});
