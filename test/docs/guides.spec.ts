import { parse } from 'csv-parse/sync';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { excelPart, makeXlsx, sheetData, textCell, unpack } from '../../libs/documents/test/office-files';
import { cleanEnvironment, CLI, Installation, postgresProgram, ROOT } from '../support/installation';
import { blocksOf } from './support';

const installation = new Installation();
afterAll(() => installation.remove());

const DAY_MS = 86_400_000;
const daysBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / DAY_MS;

const SHOP = String.raw`
  CREATE TABLE users (
    id bigint GENERATED ALWAYS AS IDENTITY (START WITH 100001) PRIMARY KEY,
    first_name varchar(10), last_name varchar(10), email varchar(32) UNIQUE, username text UNIQUE
  );
  CREATE TABLE tickets (user_id bigint REFERENCES users, body text, scan bytea);
  INSERT INTO users (first_name, last_name, email, username) VALUES ('Ingrid', 'Baker', 'ingrid@fastmail.com', 'ibaker');
  INSERT INTO tickets VALUES (100001, E'Write to\ningrid@fastmail.com C:\\', 'Ingrid');`;

/** Runs a guide's commands in a folder of its own. */
function follow(guide) {
  const cwd = join(installation.folder, guide);
  mkdirSync(join(cwd, 'bin'), { recursive: true });
  symlinkSync(CLI, join(cwd, 'bin/blotter'));
  const env = { ...cleanEnvironment(), PATH: `${cwd}/bin:${process.env.PATH}` };
  const run = (script) => execFileSync('bash', ['-euo', 'pipefail', '-c', script], { cwd, env, stdio: 'pipe' });
  for (const [, , script] of blocksOf('sh', [guide])) run(script);
  const text = (path) => readFileSync(join(cwd, path), 'utf8');
  return { cwd, run, text, table: (path) => parse<Record<string, string>>(text(path), { columns: true }) };
}

describe('copying a dataset', () => {
  let guide;
  beforeAll(() => (guide = follow('guide-dataset')));

  it('keeps joins, types and intervals, and no value', () => {
    const customers = guide.table('staging/customers.csv');
    const [order] = JSON.parse(guide.text('staging/orders.json'));
    expect(order).toMatchObject({ buyer: Number(customers[1].customer_id), total: 49.5 });
    expect(JSON.parse(guide.text('later.json')).buyer).toBe(Number(customers[0].customer_id));
    expect(order.placed).toMatch(/T09:15:00-05:00$/);
    expect(daysBetween(order.placed, order.shipped)).toBe(daysBetween('2024-01-08T09:15Z', '2024-01-15T11:00Z'));
    const all = ['staging/customers.csv', 'staging/orders.json', 'staging/db/dump.sql', 'report.csv'].map(guide.text);
    expect(all.join()).not.toMatch(/ingrid.baker|chidi.okafor|fastmail|1961-03-04|2024-01/i);
    expect(customers[0]).toMatchObject({ plan: 'Gold', customer_id: expect.not.stringMatching('10001') });
  });

  it('gives a dump that loads with its keys', async () => {
    await installation.start(['gateway']);
    await installation.sql(`CREATE SCHEMA staging; SET search_path TO staging; ${guide.text('staging/db/dump.sql')}`);
    const joined = await installation.sql(
      'SELECT email FROM staging.orders JOIN staging.customers ON buyer = customer_id',
    );
    expect(joined).toEqual([{ email: guide.table('staging/customers.csv')[1].email }]);
  });

  it.each(['--no-sync', '--inserts'])('gives a copy of what pg_dump %s wrote that loads', async (form) => {
    const name = form.replaceAll('-', '');
    const urlOf = (database) => installation.databaseUrl.replace('/postgres?', `/${database}?`);
    const psql = (database, input) =>
      execFileSync(postgresProgram('psql'), ['-qAt', '--set=ON_ERROR_STOP=1', urlOf(database)], { input }).toString();
    psql('postgres', `CREATE DATABASE ${name}; CREATE DATABASE ${name}_copy;`);
    psql(name, SHOP);
    writeFileSync(
      join(guide.cwd, 'shop.sql'),
      execFileSync(postgresProgram('pg_dump'), [form, '--no-owner', urlOf(name)]),
    );
    const copy = guide.run('blotter redact shop.sql --policy staging.json --key-file staging.key').toString();
    expect(copy).not.toMatch(/ingrid|baker|fastmail|100001|496e67726964/i);
    psql(`${name}_copy`, copy);
    const joined = `SELECT count(*) FROM tickets JOIN users ON user_id = id AND body = E'Write to\\n' || email || ' C:\\'`;
    expect(psql(`${name}_copy`, joined)).toBe('1\n');
  });

  it('joins a workbook to the rest, in any order and with no rule for its column', async () => {
    const content = excelPart('styleSheet', '<cellXfs><xf/><xf numFmtId="14"/></cellXfs>');
    const styles = { kind: 'styles', target: 'xl/styles.xml', contentType: 'application/xml', content };
    // Day 22344 is 4 March 1961.
    const rows = [textCell('ref') + textCell('born'), '<c><v>10001</v></c><c s="1"><v>22344</v></c>'];
    writeFileSync(join(guide.cwd, 'a.xlsx'), await makeXlsx({ Visits: sheetData(...rows) }, { links: { styles } }));
    const options = '--policy staging.json --key-file staging.key';
    guide.run(`blotter redact a.xlsx export --out one --jobs 1 ${options}`);
    guide.run(`blotter redact export a.xlsx --out two --jobs 2 ${options}`);
    guide.run('diff -r one two && diff -r -x a.xlsx one staging');

    const [{ customer_id: id, date_of_birth: born }] = guide.table('one/customers.csv');
    const sheet = (await unpack(readFileSync(join(guide.cwd, 'one/a.xlsx'))))['xl/worksheets/sheet1.xml'];
    expect(String(sheet)).toContain(
      `<c><v>${id}</v></c><c s="1"><v>${22344 + daysBetween('1961-03-04', born)}</v></c>`,
    );
  });
});

it('de-identifies clinical records', () => {
  const { text, table } = follow('guide-clinical');
  expect(text('safe-harbor/note.txt')).toMatch(
    /DOB: 1961 +ZIP: 024\nAdmitted 2024, discharged 2024\. .* age 90\+, has Park/,
  );
  const bundle = text('safe-harbor/bundle.json');
  expect(text('safe-harbor/note.txt') + bundle + text('report.csv')).not.toMatch(
    /Eleanor|Voss|00482913|6f1c2a9e|Newton/,
  );
  const [patient, observation] = JSON.parse(bundle).entry;
  expect(patient.fullUrl).toBe(`urn:uuid:${patient.resource.id}`);
  expect(patient.resource).toMatchObject({
    id: expect.stringMatching(/^[\da-f-]{36}$/),
    identifier: [{ system: 'http://hospital.example.org/mrn' }],
    birthDate: '1961',
    address: [{ state: 'MA', postalCode: '024', country: 'US' }],
  });
  expect(observation.resource).toMatchObject({
    issued: '2024-01-01T00:00:00Z',
    code: { coding: [{ system: 'http://loinc.org', code: '2160-0', display: 'Creatinine' }] },
    subject: { reference: patient.fullUrl },
  });
  const stays = table('shifted.csv');
  expect(stays.map(({ admitted, discharged }) => daysBetween(admitted, discharged))).toEqual([7, 2]);
  expect(text('shifted.csv')).not.toContain('2024-');
});

it('answers an access request', () => {
  const { text, table } = follow('guide-access-request');
  expect(text('answer/minutes.txt').replace(/_\w{12}]/g, ']')).toBe(
    'On 5 March 2024 Sarah Connolly (sarah.connolly@northwind.co.uk) met [PERSON] and [PERSON].\n' +
      '[PERSON] can be reached on [PHONE_NUMBER]. S. Connolly signed the minutes.\n',
  );
  expect(table('withheld.csv').map(({ file, place }) => `${file} ${place}`)).toEqual(
    [1, 1, 2, 2].map((line) => `minutes.txt line ${line}`),
  );
  expect(text('original.txt')).toBe(text('request/minutes.txt'));
});

it("runs the package's example, and lets its process end", () => {
  const cwd = installation.folder;
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/blotter-a2a'));
  writeFileSync(join(cwd, 'example.mjs'), blocksOf('js', ['command'])[0][2]);
  expect(execFileSync(process.execPath, ['example.mjs'], { cwd, encoding: 'utf8' })).toMatch(
    /^EMAIL_ADDRESS Write to ana@example.com\nWrite to ana@example.com\nemail\n\[EMAIL_ADDRESS_\w+]\n file,place/,
  );
});
