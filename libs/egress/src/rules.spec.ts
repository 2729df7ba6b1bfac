import { EgressRules } from './rules';

const rules = (egressAllow = [], egressOnly = []) => new EgressRules({ egressAllow, egressOnly });

const NOT_PUBLIC = [
  '127.0.0.1',
  '0.0.0.0',
  '10.1.2.3',
  '172.16.0.1',
  '192.168.1.1',
  '169.254.1.1',
  '100.64.0.1',
  '224.0.0.1',
  '255.255.255.255',
  '::',
  '::1',
  'fe80::1',
  'fd00::1',
  '::ffff:10.0.0.1',
  '::10.0.0.1',
  '64:ff9b::a00:1',
  '2002:a00:1::',
];

describe('EgressRules', () => {
  it.each(NOT_PUBLIC)('refuses %s, written in a URL or behind a name', (address) => {
    expect(() => rules().checkUrl(`https://${address.includes(':') ? `[${address}]` : address}/`, 'file')).toThrow(
      'private, loopback or link-local',
    );
    expect(rules().refusalOf('files.example', address, true)).toBeDefined();
  });

  it.each(['https://2130706433/', 'https://0x7f.1/', 'https://127.1/', 'https://LOCALHOST./', 'https://a.localhost/'])(
    'sees through %s',
    (url) => {
      expect(() => rules().checkUrl(url, 'file')).toThrow('private, loopback or link-local');
    },
  );

  it.each(['93.184.215.14', '2606:2800:21f:cb07::1'])('lets %s through over TLS only', (address) => {
    expect(rules().refusalOf('files.example', address, true)).toBeUndefined();
    expect(rules(['10.0.0.0/8']).refusalOf('files.example', address, false).message).toMatch('https://');
  });

  it.each([
    ['http://files.example/', 'https://'],
    ['file:///etc/hosts', 'https://'],
    ['https://user:secret@files.example/', 'user name'],
    ['files.example', 'not a URL'],
  ])('refuses the URL %s', (url, cause) => {
    expect(() => rules().checkUrl(url, 'service')).toThrow(cause);
  });

  it('opens just the names, addresses and ranges that are listed', () => {
    const listed = rules(['Store.internal', '10.1.0.0/16', '::1']);
    const isOpen = ([host, address]) => !listed.refusalOf(host, address, true);
    expect(
      [
        ['store.internal', '192.168.0.9'],
        ['x', '10.1.2.3'],
        ['x', '::1'],
        ['x', '10.2.0.1'],
        ['x', '127.0.0.1'],
      ].map(isOpen),
    ).toEqual([true, true, true, false, false]);
  });

  it('lets a listed service use plain HTTP, but never a file', () => {
    expect(rules(['10.0.0.1']).checkUrl('http://10.0.0.1/hook', 'service').port).toBe('');
    expect(() => rules(['10.0.0.1']).checkUrl('http://10.0.0.1/a.pdf', 'file')).toThrow('https://');
  });

  it('refuses every other host when there is a list of the only ones', () => {
    expect(() => rules([], ['a.example']).checkHost('a.example')).not.toThrow();
    expect(() => rules([], ['a.example']).checkHost('b.example')).toThrow('BLOTTER_EGRESS_ONLY');
  });

  it('names an entry that is no host', () => {
    expect(() => rules(['https://a.example'])).toThrow('Leave out schemes and ports');
  });
});
