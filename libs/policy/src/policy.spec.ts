import { actionFor, mergePolicies, parsePolicy, PolicyError, type Policy } from '.';

describe('parsePolicy', () => {
  it('returns a copy of a valid policy', () => {
    const policy: Policy = {
      preset: 'hipaa',
      action: 'mask',
      fields: { sku: 'keep', '/rows/*/ref': { type: 'BADGE', action: 'synthesize' }, who: { type: 'PERSON' } },
      subject: 'patient_id',
      keepPeople: ['Ana Ruiz'],
      pictures: 'remove',
      rasterize: true,
      entities: { PERSON: 'synthesize', BADGE: 'label' },
      never: ['Acme'],
      always: ['Falcon'],
      patterns: [{ type: 'BADGE', regex: 'B-\\d{4}' }],
      threshold: 0,
      consistency: 'environment',
      review: true,
    };
    expect(parsePolicy(policy)).toStrictEqual(policy);
    expect(parsePolicy(policy).never).not.toBe(policy.never);
    expect(parsePolicy({})).toStrictEqual({});
  });

  it.each<[unknown, string]>([
    [null, 'policy must be an object'],
    [[], 'policy must be an object'],
    [{ acton: 'mask' }, 'policy.acton is unknown; use preset, action'],
    [JSON.parse('{"__proto__": {}}'), 'policy.__proto__ is unknown'],
    [{ constructor: 1 }, 'policy.constructor is unknown'],
    [{ action: 'hide' }, 'policy.action must be one of token'],
    [{ action: null }, 'policy.action must be one of token'],
    [{ entities: [] }, 'policy.entities must be an object'],
    [{ entities: { EMAIL: 'mask' } }, 'did you mean EMAIL_ADDRESS?'],
    [{ entities: { PERSON: 'hide' } }, 'policy.entities.PERSON must be one of'],
    [{ preset: 'gdpr' }, 'policy.preset must be one of all, personal, hipaa'],
    [{ fields: ['sku'] }, 'policy.fields must be an object'],
    [{ fields: { ' ': 'keep' } }, 'policy.fields must have names'],
    [{ fields: { sku: 'hide' } }, 'policy.fields.sku must be one of'],
    [{ fields: { sku: {} } }, 'policy.fields.sku needs a type or an action'],
    [{ fields: { sku: { acton: 'mask' } } }, 'policy.fields.sku.acton is unknown'],
    [{ fields: { to: { type: 'EMAIL' } } }, 'policy.fields.to.type is not a known type; did you mean EMAIL_ADDRESS?'],
    [{ subject: 7 }, 'policy.subject must be the name of a field'],
    [{ keepPeople: 'Ana Ruiz' }, 'policy.keepPeople must be a list'],
    [{ pictures: 'keep' }, 'policy.pictures must be redact or remove'],
    [{ never: 'Acme' }, 'policy.never must be a list'],
    [{ always: [' '] }, 'policy.always must be a list'],
    [{ always: [7] }, 'policy.always must be a list'],
    [{ threshold: '0.5' }, 'policy.threshold must be a number'],
    [{ threshold: 2 }, 'policy.threshold must be a number'],
    [{ consistency: 'task' }, 'policy.consistency must be'],
    [{ review: 'yes' }, 'policy.review must be true or false'],
    [{ patterns: ['a'] }, 'policy.patterns[0] must be an object'],
    [{ patterns: [{ regex: 'a' }] }, 'policy.patterns[0].type must be'],
    [{ patterns: [{ type: 'A' }] }, 'policy.patterns[0].regex must be a string'],
    [{ patterns: [{ type: 'A', regex: 'a', flags: 'i' }] }, 'policy.patterns[0].flags is unknown'],
    [{ patterns: [{ type: 'A', regex: '(a)\\1' }] }, 'policy.patterns[0].regex is not RE2 syntax'],
    [{ patterns: [{ type: 'A', regex: 'a*' }] }, 'matches empty text'],
    [{ patterns: [{ type: 'A', regex: '(a{1,30}b){1,30}' }] }, 'is too complex'],
  ])('refuses %j', (value, message) => {
    expect(() => parsePolicy(value)).toThrow(PolicyError);
    expect(() => parsePolicy(value)).toThrow(message);
  });

  it("knows the types of the base policy's patterns", () => {
    const override = { entities: { BADGE: 'mask' } };
    expect(() => parsePolicy(override)).toThrow('is not a known type');
    expect(parsePolicy(override, { patterns: [{ type: 'BADGE', regex: 'B\\d' }] })).toEqual(override);
  });
});

describe('actionFor', () => {
  it('takes entities first, then the preset, then the action', () => {
    const policy: Policy = { preset: 'personal', action: 'mask', entities: { URL: 'label' } };
    expect(['URL', 'LOCATION', 'PERSON'].map((type) => actionFor(policy, type))).toEqual(['label', 'keep', 'mask']);
    expect(actionFor({ preset: 'hipaa', action: 'synthesize' }, 'DATE_OF_BIRTH')).toBe('generalize');
  });
});

describe('mergePolicies', () => {
  it('merges fields by name', () => {
    const merged = mergePolicies({ fields: { a: 'keep', b: 'mask' } }, { fields: { b: { type: 'PERSON' } } });
    expect(merged.fields).toEqual({ a: 'keep', b: { type: 'PERSON' } });
  });

  it('merges by key, and entities by type', () => {
    const merged = mergePolicies(
      { action: 'label', never: ['a'], entities: { PERSON: 'mask', URL: 'keep' } },
      { never: ['b'], entities: { URL: 'remove' } },
    );
    expect(merged).toStrictEqual({ action: 'label', never: ['a', 'b'], entities: { PERSON: 'mask', URL: 'remove' } });
    expect(['PERSON', 'AGE'].map((type) => actionFor(merged, type))).toEqual(['mask', 'label']);
    expect(actionFor({}, 'AGE')).toBe('token');
  });

  it("keeps the base's terms, patterns and review", () => {
    const [badge, desk] = [
      { type: 'BADGE', regex: 'B\\d' },
      { type: 'DESK', regex: 'D\\d' },
    ];
    const base = { always: ['falcon'], patterns: [badge], review: true };
    const override = parsePolicy(
      { always: ['heron'], patterns: [desk], entities: { BADGE: 'mask' }, review: false },
      base,
    );
    expect(mergePolicies(base, override)).toMatchObject({
      always: ['falcon', 'heron'],
      patterns: [badge, desk],
      review: true,
    });
  });
});
