import { ENTITY_TYPES } from '@blotter/policy';
import { expectFinds, itFinds } from '../../test/marked';
import { createScanner, detect } from '..';
import { NATIONAL_IDS } from './national-ids';

describe('shapes', () =>
  itFinds(`
    See «https://example.com/a_(b)?c=1|URL», («www.example.org/a|URL») and «example.co.uk|URL».
    Write to «o'neil+tag@sub.example.co.uk|EMAIL_ADDRESS» or «jürgen@müller.de|EMAIL_ADDRESS».
    It came from «10.0.0.1|IP_ADDRESS»:443 on «00:1A:2B:3C:4D:5E|MAC_ADDRESS».
    Use «3782 822463 10005|CREDIT_CARD», or the card ending in «4242|CREDIT_CARD».
    Send it to «1BvBMSEYstWetqTFn5Au4m4GFg7xJaNVN2|CRYPTO» or «0x52908400098527886E0F7030069857D2E4169EE7|CRYPTO».
    Follow «@dailynews_247|USERNAME» and «@JuliaRoberts|USERNAME», and see /home/«jsmith|USERNAME»/notes.
    It was on «3 March 2021|DATE_TIME», «2024-01-15T10:30:00Z|DATE_TIME», «Friday, Aug. 21st|DATE_TIME» and «03/07/61|DATE_TIME».
    It was seen «7 Mar 61|DATE_TIME», again «6/91|DATE_TIME» and last in «'99|DATE_TIME», dear Sir or Madam.
    It ended in «1998|DATE_TIME», at «3:15 pm|DATE_TIME», on «12 de marzo de 1998|DATE_TIME».
    A «67|AGE»-year-old man, a «45|AGE» y/o woman and a child aged «7|AGE» came in.
    «Maria Lopez|PERSON», «34|AGE», said that she was at «48.85837, 2.29448|LOCATION».
    The postcode «SW1A 1AA|POSTAL_CODE» is far from «K1A 0B1|POSTAL_CODE».`));

describe('secrets', () => {
  it.each([
    `AKIA${'Q7'.repeat(8)}`,
    `ghp_${'a1B'.repeat(12)}`,
    `sk-proj-${'x9Y'.repeat(10)}`,
    `eyJ${'hbG1'.repeat(4)}.eyJ${'zdW2'.repeat(4)}.${'Sf3l'.repeat(5)}`,
    ['-----BEGIN RSA PRIVATE KEY-----', 'MIIB'.repeat(16), '-----END RSA PRIVATE KEY-----'].join('\n'),
    'q8Zr2LkP0vXm7TbN4sYd9HgW1cJf6AeU',
  ])('finds %s', (secret) => expectFinds(`It was «${secret}|SECRET» all along.`));
});

describe('labels', () =>
  itFinds(`
    password: «hunter2|PASSWORD», and my password is «sunshine|PASSWORD».
    db_password="«correct horse battery|PASSWORD»" api_key=«abcd1234|SECRET»
    Username: «bob|USERNAME», PIN «4821|PASSWORD»
    Order #«A-123456|ID_NUMBER», invoice number «INV-2024-0042|ID_NUMBER», passport no. «X1234567|ID_NUMBER»
    Use pager «54321|PHONE_NUMBER», the acct ending in «6789|BANK_ACCOUNT» and ssn «4321|US_SSN» for user «jsmith42|USERNAME».
    const password = getPassword(); // in the case of 12345 rows
    We order 15000 units, as page number 12345 says.
    routing number «021000021|ABA_ROUTING_NUMBER», checking account «123456789012|US_BANK_NUMBER», sort code «20-00-00|BANK_ACCOUNT»
    Member ID: «XJH123456789|HEALTHCARE_ID», DEA «AB1234563|MEDICAL_LICENSE»
    She was born on the «3rd of March 1961|DATE_OF_BIRTH».
    First Name:⏎«Hope|PERSON»⏎Last Name:⏎⏎City: «Mobile|LOCATION» State: «AL|LOCATION» Zip: «36602|POSTAL_CODE»
    {"firstName": "«Hope|PERSON»", "homePhone": "«5550142|PHONE_NUMBER»"} <ssn>«219099999|US_SSN»</ssn>
    File name: Quarterly Report`));

describe('tables in text', () =>
  itFinds(`
    name,ssn,total⏎"«Will, Grant|PERSON»",«219099998|US_SSN»,219099990
    | First name | Employee ID | Qty |⏎|---|---|---|⏎| «Summer|PERSON» | «48213|ID_NUMBER» | 48214 |`));

describe('headings and keys', () => {
  it.each([
    ['SSN (last 4)', '«9999|US_SSN»'],
    ['customer billingPhone', '«5550142|PHONE_NUMBER»'],
    ['Name of applicant', '«Zxqy Vlorp|PERSON»'],
    ['last_name', '«hill|PERSON»'],
    ['address line1', '«The Old Mill|STREET_ADDRESS»'],
    ['account number', '«12345678|BANK_ACCOUNT»'],
    ['dob', '«19610307|DATE_OF_BIRTH»'],
    ['password', '«x y z|PASSWORD»'],
    ['password', 'null'],
    ['account balance', '12345678'],
    ['product name', 'Blue Widget'],
    ['state', 'active'],
    ['id', '7'],
  ])('under %s reads %s', (context, marked) => expectFinds(marked, { context }));

  it.each(['price', 'Price', 'fields', 'homePhone', 'line1', 'sku', 'lang'])('leaves the key %s', (key) =>
    expect(createScanner().find([{ text: key, isHeading: true }])).toEqual([[]]),
  );
});

describe('national identifiers', () => {
  it('has a label for each type of the policy', () => {
    const types = ENTITY_TYPES.slice(ENTITY_TYPES.indexOf('CUSTOM') + 1);
    expect(NATIONAL_IDS.map(({ type }) => type).sort()).toEqual([...types].sort());
  });

  it.each(NATIONAL_IDS)('finds any code after a label of $type', ({ type, labels }) => {
    for (const label of labels.split(', ')) {
      expect([label, detect(`${label}: K7719-40X`).at(-1)]).toMatchObject([label, { type, text: 'K7719-40X' }]);
    }
  });

  it.each([
    ['US_ITIN', '912-70-1234'],
    ['US_MBI', '1EG4-TE5-MK73'],
    ['CA_SIN', '046 454 286'],
    ['BR_CPF', '390.533.447-05'],
    ['UK_NHS', '943 476 5919'],
    ['UK_NINO', 'AB 12 34 56 C'],
    ['UK_DRIVING_LICENCE', 'MORGA753116SM9IJ'],
    ['DE_TAX_ID', '36574261809'],
    ['ES_NIF', '12345678Z'],
    ['ES_NIE', 'X1234567L'],
    ['IT_FISCAL_CODE', 'RSSMRA85T10A562S'],
    ['PL_PESEL', '44051401359'],
    ['FI_PERSONAL_IDENTITY_CODE', '131052-308T'],
    ['SE_PERSONNUMMER', '811228-9874'],
    ['ZA_ID_NUMBER', '8001015009087'],
    ['IN_AADHAAR', '2341 2341 2346'],
    ['IN_PAN', 'ABCPE1234F'],
    ['SG_NRIC_FIN', 'S1234567D'],
    ['AU_ABN', '51 824 753 556'],
    ['KR_RRN', '900101-1234568'],
    ['CN_RESIDENT_ID', '11010519491231002X'],
  ])('knows %s by its shape alone', (type, value) => expectFinds(`They wrote «${value}|${type}» on the form.`));
});

describe('lists after a label', () =>
  itFinds(`
    SSNs: «287439420|US_SSN», «287439421|US_SSN», «287-43-9422|US_SSN»
    MRNs «00482913|HEALTHCARE_ID» and «00482914|HEALTHCARE_ID», 12 in all
    Account numbers: «12345678|BANK_ACCOUNT» / «87654321|BANK_ACCOUNT»
    MRNs:⏎- «00482913|HEALTHCARE_ID»⏎- «00482914|HEALTHCARE_ID»
    MRN «00482913|HEALTHCARE_ID», SSN «287439420|US_SSN»`));

describe('forms, logs and wrapped lines', () =>
  itFinds(`
    Social Security Number ........ «287439420|US_SSN»
    MRN: . . . . «00482913|HEALTHCARE_ID»
    at [«10/Oct/2020:13:55:36 -0700|DATE_TIME»]
    D/c «3/14|DATE_TIME»
    her son «Tom|PERSON», «7|AGE», was hurt
    BDAY:«19610304|DATE_OF_BIRTH»
    SSN «123-45-⏎6789|US_SSN»`));

describe('passwords', () =>
  itFinds(`
    export PGPASSWORD=«s3cretpw|PASSWORD» DB_PASS=«sunshine|PASSWORD»
    mysql -u root -p«S3cret!x|PASSWORD»
    password: «correct horse battery staple|PASSWORD»
    Password: «Abc;def,123"x|PASSWORD»`));

describe('links in brackets', () =>
  itFinds(`
    [a](«https://example.com/a_(b)|URL»),[b](«https://example.com/b?c[]=1|URL») end`));

describe('headings', () => {
  it.each([
    ['mrn', '00482913, 00482914', 2],
    ['birthTime', '19610304', 1],
    ['dob month', '3', 1],
    ['employee last', 'Best', 1],
    ['user pass', 'sunshine', 1],
    ['login', 'dragon', 1],
    ['pass', 'failed', 0],
  ])('reads %s over %s', (context, text, count) => {
    expect(createScanner().find([{ text, context }])[0]).toHaveLength(count);
  });

  it('does not take a lone heading for a firm', () => {
    expect(detect('# Handover\n\nShipping resumes after the warehouse inspection.')).toEqual([]);
    expectFinds('Regards,\n«Okafor|PERSON»');
  });
});
