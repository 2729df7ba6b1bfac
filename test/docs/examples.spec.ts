import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { API_KEY, cleanEnvironment, CLI, Installation, ROOT } from '../support/installation';
import { blocksOf, read } from './support';

const installation = new Installation();
const cwd = installation.folder;
let env;
beforeAll(async () => {
  const { url, client } = await installation.start();
  const [{ id, environments }] = (await client.http('/api/workspaces')).body.workspaces;
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/blotter-a2a'));
  symlinkSync(CLI, join(cwd, 'blotter'));
  const variables = {
    BLOTTER_URL: url,
    BLOTTER_API_KEY: API_KEY,
    BLOTTER_DATA_DIR: installation.dataDir,
    WORKSPACE: id,
    ENVIRONMENT: environments[0].id,
  };
  env = { ...cleanEnvironment(), ...variables, PATH: `${cwd}:${process.env.PATH}` };
});
afterAll(() => installation.remove());

it.each(blocksOf('sh', ['api', 'skills', 'files', 'audit', 'handoff', 'presidio']))(
  'runs the shell example of %s, number %d',
  (_page, _index, code) => {
    const script = code.replaceAll('http://127.0.0.1:8410', env.BLOTTER_URL);
    const output = execFileSync('bash', ['-euo', 'pipefail', '-c', script], { cwd, env, encoding: 'utf8' });
    expect(output).toMatch(/"status"|"entity_type"|\[EMAIL_ADDRESS|^Verified/m);
    expect(output).not.toMatch(/"error"|failed|ana@example/i);
  },
);

it.each(blocksOf('js', ['skills', 'writing-skills']))(
  'loads the JavaScript example of %s, number %d',
  (page, _index, code) => {
    writeFileSync(join(cwd, `${page}.mjs`), code);
    expect(() => execFileSync(process.execPath, [`${page}.mjs`], { cwd, env })).not.toThrow();
  },
);

it.each([
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
])('has no broken link in %s', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) return true;
    const anchors = () =>
      [...read(target).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    return anchor && !anchors().includes(anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
