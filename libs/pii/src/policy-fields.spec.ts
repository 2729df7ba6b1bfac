import type { Policy } from '@blotter/policy';
import { expectFinds } from '../test/marked';
import { createScanner, detectContents, KnownValues, redact, redactContents, type Content, type Standing } from '.';

const labelled = (text: string, policy: Policy) => redact(text, { policy: { action: 'label', ...policy } }).text;

function standingsIn(content: Content, policy: Policy) {
  const seen: [string, Standing | undefined][] = [];
  const replace = (_: string, value: string, standing?: Standing) => (seen.push([value, standing]), 'x');
  redactContents([content], createScanner(policy), { replace, tokens: new Map() });
  return seen;
}

describe('field rules', () => {
  const fields = { 'Staff Code': { type: 'ID_NUMBER', action: 'label' }, notes: 'remove', owner: 'keep' } as const;

  it.each([
    [
      'staff_code,notes,owner\nk1,"rang twice, no answer",Ana Ruiz\n',
      'staff_code,notes,owner\n[ID_NUMBER],"",Ana Ruiz\n',
    ],
    [
      '{"staffCode": 7, "notes": ["late"], "owner": {"mail": "a@example.com"}}',
      '{"staffCode": "[ID_NUMBER]", "notes": [""], "owner": {"mail": "a@example.com"}}',
    ],
    [
      "INSERT INTO t (staff_code, owner) VALUES (7, 'Ana Ruiz');",
      "INSERT INTO t (staff_code, owner) VALUES ('[ID_NUMBER]', 'Ana Ruiz');",
    ],
  ])('take whole values and leave kept fields unread in %s', (text, expected) => {
    expect(labelled(text, { fields })).toBe(expected);
  });

  it('follow a pointer, and name the rules that matched nothing', () => {
    const scanner = createScanner({ fields: { '/rows/*/k': 'mask', '/k': 'mask', nmae: 'mask' } });
    const [entities] = detectContents([{ data: { rows: [{ k: 'a' }, { k: 'b', j: { k: 'c' } }] } }], scanner);
    expect(entities!.map(({ path }) => path)).toEqual(['/rows/0/k', '/rows/1/k']);
    expect(scanner.unmatchedFields()).toEqual(['/k', 'nmae']);
  });
});

describe('a subject', () => {
  it.each<Content>([
    { text: 'seen,who\n2024-03-05,p1\n2024-03-06,p2\n' },
    {
      data: [
        { visit: { seen: '2024-03-05' }, who: 'p1' },
        { who: 'Patient/p2', seen: '2024-03-06' },
      ],
    },
  ])('is told to each finding of its record in %j', (content) => {
    const dates = standingsIn(content, { subject: 'who' }).filter(([value]) => value.startsWith('2024'));
    expect(dates.map(([, standing]) => standing?.subject)).toEqual(['p1', 'p2']);
  });
});

describe('keepPeople', () => {
  const policy = { keepPeople: ['Nadia Whitlock'] };

  it('spares short forms that fit nobody else', () => {
    expectFinds('Nadia Whitlock wrote. Ms Whitlock and «Tom Reyes|PERSON» met. Later Nadia left.', { policy });
  });

  it("spares no part of another's name, nor what could be that other", () => {
    expectFinds(
      'Nadia Whitlock met «Nadia Kaur|PERSON» and «Brian Whitlock|PERSON». Then «Nadia|PERSON» left. N. Whitlock signed.',
      { policy },
    );
  });
});

describe('presets', () => {
  it('personal keeps named places, but not coordinates', () => {
    expectFinds('We met in Lyon, at «45.76404, 4.83566|LOCATION».', { policy: { preset: 'personal' } });
  });

  it('hipaa keeps states and countries, but not towns', () => {
    expectFinds('She moved from «Dayton|LOCATION» to Texas, and then to Germany.', { policy: { preset: 'hipaa' } });
  });
});

describe('what a scanner knows', () => {
  it('reaches a later scanner through its memory', () => {
    const first = createScanner();
    first.find([{ text: 'my password is tulipgate77' }]);
    const [found] = createScanner({}, { remembered: first.memory() }).find([{ text: 'is tulipgate77 a flower?' }]);
    expect(found).toMatchObject([{ type: 'PASSWORD', start: 3, end: 14 }]);
  });

  it('may be shared, with its types', () => {
    const shared = new KnownValues();
    shared.learn('4820117', { type: 'HEALTHCARE_ID', score: 0.9 });
    const found = createScanner({}, { shared }).find([
      { text: 'sum 4820117' },
      { text: '4820117', context: 'customer id' },
    ]);
    expect(found.flat().map(({ type }) => type)).toEqual(['HEALTHCARE_ID', 'HEALTHCARE_ID']);
  });

  it('is bounded for endless input', () => {
    const scanner = createScanner({}, { maxKnown: 2 });
    for (let number = 0; number < 6; number++) scanner.find([{ text: `MRN: 482011${number}` }]);
    expect(scanner.find([{ text: 'sum 4820110' }, { text: 'sum 4820115' }]).map(({ length }) => length)).toEqual([
      0, 1,
    ]);
  });
});

describe('FHIR', () => {
  const underHipaa = (resource: object) =>
    JSON.parse(redact(JSON.stringify(resource), { policy: { preset: 'hipaa' } }).text);

  it('replaces only the id in a reference, as it does the id itself', () => {
    const references = [
      'Patient/p-1042',
      'https://ehr.example.org/Patient/p-1042/_history/2',
      'Patient?identifier=urn:mrn|p-1042',
    ];
    const { id, link } = underHipaa({
      resourceType: 'Patient',
      id: 'p-1042',
      link: references.map((reference) => ({ other: { reference } })),
    });
    expect(id).toMatch(/^(?!p-1042)[a-z]-\d{4}$/);
    expect(link).toEqual(references.map((each) => ({ other: { reference: each.replace('p-1042', id) } })));
  });

  it('gives base64 for an attachment, and none of it', () => {
    const { data } = underHipaa({ resourceType: 'Binary', contentType: 'text/plain', data: btoa('Seen today') });
    expect(atob(data)).toBe('[SECRET]');
  });

  it('reads the codes of another format that has a resourceType', () => {
    expect(underHipaa({ resourceType: 'User', code: 'ana@example.com' }).code).toMatch(/^\[EMAIL_ADDRESS/);
  });
});

it('moves a doubtful date in the order of day and month that another shows', () => {
  const { text } = redact('Admitted 08/01/2024, discharged 15/01/2024.', {
    policy: { action: 'synthesize' },
    key: 'key',
  });
  const [from, to] = [...text.matchAll(/(\d\d)\/(\d\d)\/(\d{4})/g)].map(([, day, month, year]) =>
    Date.parse(`${year}-${month}-${day}`),
  );
  expect(to! - from!).toBe(7 * 86_400_000);
});

it('of two rules for one field, the pointer counts and neither is taken for a typo', () => {
  const policy = { fields: { note: 'keep', '/a/note': 'label' } };
  expect(redact('{"a":{"note":"abc"}}', { policy })).toEqual(
    expect.not.objectContaining({ unmatchedFields: expect.anything() }),
  );
  expect(redact('{"a":{"note":"abc"},"note":"def"}', { policy }).text).toBe('{"a":{"note":"[CUSTOM]"},"note":"def"}');
});
