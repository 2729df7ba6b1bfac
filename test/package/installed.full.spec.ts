import { execFileSync, execSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePdf, selectableText, showing } from '../../libs/documents/test/pdf-files';
import { firstText, Client } from '../support/client';
import { cleanEnvironment, freePort, ROOT, scratchFolder } from '../support/installation';
import { Process } from '../support/process';

const scratch = scratchFolder();
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, env: cleanEnvironment(), encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

async function expectToServe(cwd, program, args) {
  const port = await freePort();
  const env = { ...cleanEnvironment(), BLOTTER_DATA_DIR: `${cwd}-data`, BLOTTER_PORT: String(port) };
  const started = new Process(program, args, { cwd, env });
  try {
    await started.printed(/^curl /m, 500_000);
    const { result } = JSON.parse(execSync(/^curl .*/m.exec(started.stdout)[0], { encoding: 'utf8' }));
    expect(firstText(result)).toMatch(/^\[PERSON_\w+\] lives at \[STREET_ADDRESS_/);
    const client = new Client(`http://127.0.0.1:${port}`, /API key +(\S+)/.exec(started.stdout)[1]);
    expect(
      (await client.send('/detect John Smith lives at 123 Main St.')).artifacts[0].parts[0].data.entities[0].text,
    ).toBe('John Smith');
    expect((await client.http('/console/')).body).toContain('<script');
  } finally {
    await started.stop();
  }
}

it('starts from a fresh clone with one command', async () => {
  run(scratch, 'git', 'clone', '--quiet', ROOT, 'clone');
  await expectToServe(join(scratch, 'clone'), 'npm', ['start']);
});

describe.each([
  [
    'the packed tarball',
    () => join(scratch, JSON.parse(run(ROOT, 'npm', 'pack', '--json', '--pack-destination', scratch))[0].filename),
  ],
  ['a git URL', () => `git+file://${ROOT}`],
])('installed from %s', (name, source) => {
  const project = join(scratch, name.split(' ').at(-1));
  const blotter = join(project, 'node_modules/.bin/blotter');
  beforeAll(() => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{"type": "module"}');
    run(project, 'npm', 'install', source());
  });

  it('serves a redaction and the console', () => expectToServe(project, blotter, ['start']));

  it('redacts a PDF', async () => {
    writeFileSync(join(project, 'a.pdf'), await makePdf(() => ({ content: showing('Write to ana@example.com') })));
    run(project, blotter, 'redact', 'a.pdf', '--out', 'out');
    expect(await selectableText(readFileSync(join(project, 'out/a.pdf')))).toMatch(/^Write to (?!ana)/);
  });

  it('imports with types', () => {
    const program = `
      import { defineSkill, redact, restore } from 'blotter-a2a';
      const { text, tokens } = redact('Mail ana@example.com');
      defineSkill({ id: 'a', name: 'A', description: 'A.', run: (task) => ({ state: 'replied', say: task.message.parts }) });
      // @ts-expect-error The types are real ones.
      const count: number = text;
      console.log(count.toString().includes('ana'), restore(text, tokens));`;
    writeFileSync(join(project, 'use.ts'), program);
    const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
    run(
      project,
      join(ROOT, 'node_modules/.bin/tsc'),
      '--strict',
      '--skipLibCheck',
      '--module',
      'nodenext',
      ...types,
      'use.ts',
    );
    expect(run(project, process.execPath, 'use.js')).toContain('false Mail ana@example.com');
  });
});
