const forbid = (name, from, to) => ({ name, severity: 'error', from, to });
const packages = (...names) => `node_modules/(${names.join('|')})/`;

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } }),
    forbid('no-cycles-between-libs', { path: '^(libs/[^/]+)/' }, { pathNot: '^$1/', circular: true }),
    forbid(
      'only-cli-imports-apps',
      { path: '^apps/([^/]+)/', pathNot: '^apps/cli/' },
      { path: '^apps/', pathNot: '^apps/$1/' },
    ),
    forbid('libs-do-not-import-apps', { path: '^libs/' }, { path: '^apps/' }),
    forbid(
      'one-entry-point',
      { path: '^((?:apps|libs)/[^/]+)/' },
      { path: '^(apps|libs)/', pathNot: ['^$1/', '^(apps|libs)/[^/]+/src/index\\.ts$'] },
    ),
    forbid('the-domain-is-pure', { path: '^libs/tasks/' }, { pathNot: '^libs/(tasks|errors|policy)/' }),
    forbid(
      'detection-stands-alone',
      { path: '^libs/(policy|tokens|pii|documents)/' },
      { path: ['^libs/(?!(policy|tokens|pii|documents)/)', packages('@nestjs', '@prisma', 'pg', 'ioredis')] },
    ),
    forbid('only-work-knows-bullmq', { pathNot: '^libs/work/' }, { path: packages('bullmq') }),
    forbid('only-egress-calls-out', { pathNot: '^libs/egress/' }, { path: [packages('undici'), '^(node:)?https$'] }),
    forbid('the-gateway-runs-no-skill', { path: '^apps/gateway/' }, { path: '^libs/(pii|redaction)/' }),
    forbid('resolvable', {}, { couldNotResolve: true }),
    forbid(
      'no-dev-dependencies-at-run-time',
      { pathNot: '^apps/console/' },
      { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: ['\\.spec\\.tsx?$', '^libs/[^/]+/test/', '^libs/db/src/generated/'] },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['require', 'import', 'node', 'default', 'types'],
    },
  },
};
