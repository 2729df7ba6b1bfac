import fc from 'fast-check';
import { itFinds } from '../../test/marked';
import { detect, redact, restore } from '..';

const labelled = (text: string) => redact(text, { policy: { action: 'label' } }).text;

describe('JSON in text', () => {
  it.each([
    ['{"level":"info","phone":4155550142}', '{"level":"info","phone":"[PHONE_NUMBER]"}'],
    [
      '10 rows {"args":"{\\"password\\":\\"a\\\\\\"b9\\",\\"n\\":1}"} ok',
      '10 rows {"args":"{\\"password\\":\\"[PASSWORD]\\",\\"n\\":1}"} ok',
    ],
    ['{"t":"to:\\nkim@example.com\\tnow"}', '{"t":"to:\\n[EMAIL_ADDRESS]\\tnow"}'],
    ['{"a@example.com":1,"b@example.com":2}', '{"[EMAIL_ADDRESS]":1,"[EMAIL_ADDRESS] (2)":2}'],
    ['  "ssn": 219099999,\n  "n": 3,', '  "ssn": "[US_SSN]",\n  "n": 3,'],
    [
      '[{"text":"What is your member ID?"},{"text":"5520918"}]',
      '[{"text":"What is your member ID?"},{"text":"[HEALTHCARE_ID]"}]',
    ],
    ['{"sku":3074185296,"owner_id":30741852}', '{"sku":3074185296,"owner_id":"[ID_NUMBER]"}'],
    ['{"subject":{"reference":"Patient/A77120"}}', '{"subject":{"reference":"Patient/[ID_NUMBER]"}}'],
  ])('keeps its syntax in %s', (text, expected) => expect(labelled(text)).toBe(expected));

  it('gives a value one token, however it is escaped, and restores it as the place needs', () => {
    const { text, tokens } = redact('{"password":"a\\"b\\u00e99"}', { key: 'key' });
    const [token] = Object.keys(tokens);
    expect(redact('password: a"bé9', { key: 'key' }).text).toBe(`password: ${token}`);
    expect(JSON.parse(restore(text, tokens))).toEqual({ password: 'a"bé9' });
    expect(restore(`say ${token}`, tokens)).toBe('say a"bé9');
  });

  it('reads a long run of brackets in linear time', () => {
    expect(detect(`${'[{"'.repeat(30_000)}\nana@example.com`).at(-1)).toMatchObject({ type: 'EMAIL_ADDRESS' });
  });
});

describe('tables in text', () => {
  itFinds(`
    surname;member id;amount⏎«Young|PERSON»;«48213|HEALTHCARE_ID»;48213
    last_name,colour⏎«Green|PERSON»,Green
    «Kofi Mensah|PERSON»\t188⏎«Lena Okafor|PERSON»\t104
    姓名｜金额⏎«王小明|PERSON»｜4200
    login_name | «kmensah|USERNAME»⏎birth_date | «1961-03-04|DATE_OF_BIRTH»⏎row_count  | 5368709120
    «4111111111111111|CREDIT_CARD»|«04|CREDIT_CARD»|«2028|CREDIT_CARD»|«737|CREDIT_CARD»`);

  it('changes no cell but those with a finding', () => {
    const cell = fc.constantFrom('7', '12.50', 'in stock', '"a, b"', '', 'kim@example.com');
    fc.assert(
      fc.property(
        fc.array(fc.tuple(cell, cell, cell), { minLength: 1 }),
        fc.constantFrom(',', ';', '\t'),
        (rows, delimiter) => {
          const text = [['qty', 'status', 'note'], ...rows].map((row) => row.join(delimiter)).join('\n');
          expect(labelled(text)).toBe(text.replaceAll('kim@example.com', '[EMAIL_ADDRESS]'));
        },
      ),
      { seed: 3 },
    );
  });
});

describe('SQL', () => {
  it.each([
    [
      "INSERT INTO t (qty, dob, surname) VALUES (19610304, 19610305, 'O''Hara');",
      "INSERT INTO t (qty, dob, surname) VALUES (19610304, '[DATE_OF_BIRTH]', '[PERSON]');",
    ],
    [
      "CREATE TABLE t (qty int, passcode char(4));\nINSERT INTO t VALUES (4821,'4822'),(1,'4823');",
      "CREATE TABLE t (qty int, passcode char(4));\nINSERT INTO t VALUES (4821,'[PASSWORD]'),(1,'[PASSWORD]');",
    ],
    [
      "CREATE TABLE t (\n    first_name text,\n    email text DEFAULT 'ana@example.com'\n);",
      "CREATE TABLE t (\n    first_name text,\n    email text DEFAULT '[EMAIL_ADDRESS]'\n);",
    ],
    [
      'COPY t (qty, password) FROM stdin;\n8\tshadow\n9\t\\N\n\\.\n',
      'COPY t (qty, password) FROM stdin;\n8\t[PASSWORD]\n9\t\\N\n\\.\n',
    ],
    [
      'COPY t (password, body) FROM stdin;\n"shadow\tWrite to\\nana@example.com\\tor C:\\\\temp"\n\\.\n',
      'COPY t (password, body) FROM stdin;\n[PASSWORD]\tWrite to\\n[EMAIL_ADDRESS]\\tor C:\\\\temp"\n\\.\n',
    ],
    [
      "INSERT INTO `t` (`body`, `password`) VALUES ('It\\'s\\nana@example.com','shadow');",
      "INSERT INTO `t` (`body`, `password`) VALUES ('It\\'s\\n[EMAIL_ADDRESS]','[PASSWORD]');",
    ],
    [
      "INSERT INTO public.t (path, password, scan) OVERRIDING SYSTEM VALUE VALUES ('C:\\', 'shadow', '\\x416e61');",
      "INSERT INTO public.t (path, password, scan) OVERRIDING SYSTEM VALUE VALUES ('C:\\', '[PASSWORD]', '[SECRET]');",
    ],
    [
      "CREATE TABLE t (n int DEFAULT f(g(1), 2), s text DEFAULT 'a, b', passcode text);\nINSERT INTO t VALUES (1,'a','4822');",
      "CREATE TABLE t (n int DEFAULT f(g(1), 2), s text DEFAULT 'a, b', passcode text);\nINSERT INTO t VALUES (1,'a','[PASSWORD]');",
    ],
  ])('reads each value under its column in %s', (text, expected) => expect(labelled(text)).toBe(expected));

  it('leaves the names that a dump gives its keys', () => {
    const dump = `-- Name: users users_pkey; Type: CONSTRAINT; Schema: public; Owner: -\n
ALTER TABLE ONLY public.users\n    ADD CONSTRAINT users_pkey PRIMARY KEY (id);\n
\\unrestrict Pa0geFoLF6GwudSk8xlHy9TqeFdTHfLDQstRL8cD1kRLrGBJR7CJ0PPSccYbGlv\n`;
    expect(labelled(dump)).toBe(dump);
  });
});

// Each line has what a veto spares, beside a real value of the same kind.
describe('code, settings and their look-alikes', () =>
  itFinds(`
    def login(username, password):⏎    token = make_token(username, password=password)⏎    password = "«hunter2|PASSWORD»"⏎    return token
    const password = form.password;⏎const secret = '«x7Gq20LmPa|SECRET»'; // ask «Kofi Mensah|PERSON»⏎if (a instanceof Buffer) return b;
    [smtp]⏎    host = relay(1)⏎    lg = log --all⏎    password = «Hj4$kite|PASSWORD»
    PASSWORD_MIN_LENGTH=12⏎PASSWORD_HASH=«9f2b7c41|PASSWORD»
    api_key: YOUR_API_KEY⏎api_key: «k81mmX02|SECRET»
    @abstractmethod⏎def close(self): pass⏎⏎thanks «@kmensah|USERNAME»
    product_id=4155550142 phone=«4155550143|PHONE_NUMBER»
    Version=4.0.0.0 from «10.0.0.4|IP_ADDRESS»
    See http://loinc.org/2160-0 and «http://example.org/2160-0|URL».
    Welcome «Priya Raman|PERSON», please sit.
    This is Mr «Welcome|PERSON».
    Buenos días, vivo en «Buenos Aires|LOCATION».
    It listens on port 8080 in «Port Arthur|LOCATION».
    # Handover⏎⏎# «Kofi Mensah|PERSON»
    Grant the request. «Mark|PERSON» said so.
    Seller: «3307 E Saguaro Dr|STREET_ADDRESS», blue garage
    dis à «maxence|PERSON» que j'ai changé le code
    {"«Gustavo|PERSON»": ["read"], "Summary": ["read"]}
    A titer of 1:32 at «1:32|DATE_TIME».
    <add key="DbPassword" value="«tulip77|PASSWORD»" />
    <p>Mail «kim&#64;example.com|EMAIL_ADDRESS» &amp; call</p>
    Agent: And your account number?⏎Caller: Sure, «77120934|BANK_ACCOUNT».⏎Agent: The fee is 1250.`));
