import { expectFinds, itFinds } from '../test/marked';

describe('a labelled value that fails its checksum or is a known sample', () =>
  itFinds(`
    SSN «000-00-0000|US_SSN», card number «1234567812345678|CREDIT_CARD»
    IBAN: «DE00 0000 0000 0000 0000 00|IBAN_CODE»
    My NHS number is «1234567890|UK_NHS».`));

describe('a street address with no city', () =>
  itFinds(`
    She lives at «42 Wallaby Way|STREET_ADDRESS».
    drop it at «77 oak tree lane apt 4b|STREET_ADDRESS» please
    Write to «P.O. Box 1142|STREET_ADDRESS» instead.`));

describe('neighbours of one type', () =>
  itFinds(`
    «kim@example.com|EMAIL_ADDRESS»,«lee@example.com|EMAIL_ADDRESS» «bo@example.org|EMAIL_ADDRESS»
    Call «415-555-0142|PHONE_NUMBER» «415-555-0199|PHONE_NUMBER»
    «4111111111111111|CREDIT_CARD» «5555555555554444|CREDIT_CARD»
    Invite «Ana Ruiz|PERSON», «Kofi Mensah|PERSON» and «Wei Zhang|PERSON».`));

describe('shortened IPv6', () =>
  itFinds(`
    From «fe80::1|IP_ADDRESS», «::ffff:192.0.2.1|IP_ADDRESS» and [«2001:db8::1|IP_ADDRESS»]:8080.
    ip:«2001:db8:85a3::7334|IP_ADDRESS»: refused
    Use std::vector or a::b here.`));

describe('a word after an IBAN', () =>
  itFinds(`
    Send it to «BE68 5390 0754 7034|IBAN_CODE» ASAP or «NL91ABNA0417164300|IBAN_CODE» NOW
    pay «gb82 west 1234 5698 7654 32|IBAN_CODE» soon`));

describe('a long number that is not a card', () =>
  itFinds(`
    The clock read 1700000000004 and the counter 9007199254740993.
    It wrote 4294967296 bytes, at a cost of $1,234,567.89.
    The ratio is 3.14159265358979.`));

describe('a national phone format outside the US', () =>
  itFinds(`
    Try «020 7946 0958|PHONE_NUMBER», «06.12.34.56.78|PHONE_NUMBER» or «030/12345678|PHONE_NUMBER».
    Try «(02) 9876 5432|PHONE_NUMBER», «98765 43210|PHONE_NUMBER» or «612 34 56 78|PHONE_NUMBER».
    I rang «+44 20 7946 0958|PHONE_NUMBER» 2 times.
    我的电话是«13812345678|PHONE_NUMBER»，邮箱是«zhang@example.cn|EMAIL_ADDRESS»。`));

describe('no space after a label', () =>
  itFinds(`
    ssn:«219099999|US_SSN»,dob:«1961-03-07|DATE_OF_BIRTH»,name:«ana ruiz|PERSON»,zip:«94110|POSTAL_CODE»
    MRN#«00482913|HEALTHCARE_ID»|tel.«4155550142|PHONE_NUMBER»
    SSN«219099999|US_SSN» and Tel«415-555-0142|PHONE_NUMBER»`));

describe('an SSN with odd separators', () =>
  itFinds(`
    It is «219.09.9999|US_SSN» or «219 09 9998|US_SSN».
    His social security number is «21909-9999|US_SSN» now.
    What is your SSN? It's «219099999|US_SSN».`));

describe('astral characters before a value', () =>
  itFinds(`
    🧑🏽‍🚀𝒳🇫🇷 thanks «Amara Diallo|PERSON»🎉 at «amara@example.com|EMAIL_ADDRESS»🎉`));

describe('lower-case chat', () =>
  itFinds(`
    hey its «oluwaseun adeyemi|PERSON», tell «xiaoming|PERSON» and «siobhan|PERSON» that i'm late
    card is «5555 5555 5555 4444|CREDIT_CARD» exp «11/28|CREDIT_CARD» cvc «123|CREDIT_CARD» thx`));

describe('capitals, family name first', () =>
  itFinds(`
    NAME: «NGUYEN, THI MAI|PERSON»   ACCT#: «88812345|BANK_ACCOUNT»   AGE: «54|AGE»   SEX: F
    ATTENDING: «RAJESH K. PATEL|PERSON», MD⏎CHIEF COMPLAINT: CHEST PAIN`));

describe('a surname alone, later', () =>
  itFinds(`
    «Lena Young|PERSON» came. «Young|PERSON» was late, and the young waiter told «YOUNG|PERSON» so.`));

describe('names that are words', () =>
  itFinds(`
    May I bill you later? «April|PERSON» said the rose is for «Grace|PERSON».
    Will you grant «Will Turner|PERSON» a day off?
    Mark the page, then ask «Rose Page|PERSON».`));

describe('accents, particles and apostrophes', () =>
  itFinds(`
    It was «Zoë de la Cruz-D’Angelo|PERSON» who wrote to «Søren Østergård|PERSON».
    Please thank «Ahmed bin Rashid al-Mansour|PERSON» and «Nguyễn Thị Hương|PERSON».`));

describe('invisible characters and other dashes', () => {
  it('sees through them', () => {
    expectFinds('Try «415\u2013555\u20130142|PHONE_NUMBER» or «an\u00ada@exam\u200bple.com|EMAIL_ADDRESS».');
    expectFinds('Ask «Pri\u2060ya\u00a0Raman|PERSON» about «4111\u202f1111\u202f1111\u202f1111|CREDIT_CARD».');
  });
});

describe('digits and letters of other widths and scripts', () =>
  itFinds(`
    SSN：«２１９－０９－９９９９|US_SSN», «ａｎａ＠ｅｘａｍｐｌｅ．ｃｏｍ|EMAIL_ADDRESS»
    Phone: «٠٥٠١٢٣٤٥٦٧|PHONE_NUMBER»`));

describe('a spelled-out email', () =>
  itFinds(`
    Use «kim dot lee at example dot com|EMAIL_ADDRESS» or «kim(at)example.org|EMAIL_ADDRESS».
    Use «kim {at} example {dot} co {dot} uk|EMAIL_ADDRESS» or «kim.lee at gmail.com|EMAIL_ADDRESS».`));

describe('an address over several lines', () =>
  itFinds(`
    «500 Industrial Pkwy, Suite 200⏎Columbus, OH 43215⏎USA|STREET_ADDRESS»⏎Total: 1,200
    Send to:⏎«Hauptstraße 12⏎10115 Berlin|STREET_ADDRESS»⏎Ring twice.`));

describe('credentials in a connection string', () =>
  itFinds(`
    mongodb+srv://«admin|USERNAME»:«p@ss:w0rd|PASSWORD»@«db.example.net/sales|URL» is down
    redis://:«opensesame|PASSWORD»@«localhost:6379|URL»
    Server=db;Password=«Pa55w0rd|PASSWORD»;Timeout=30`));

describe('ordinary technical text', () =>
  itFinds(`
    Set max_tokens=4096, retry 3 times on HTTP 503, and see RFC 2616 and CVE-2021-44228.
    Open README.md and index.js, read user.name, then install react@18.2.0 and version 1.2.3.4.
    Commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39 fixed line number 1234 on port 8080.
    The password is incorrect. Reset your password now.`));

describe('noisy OCR', () =>
  itFinds(`
    «J0hn Srnith|PERSON» of «12 Maln Street|STREET_ADDRESS» wrote from «j.smith @example. com|EMAIL_ADDRESS»
    Tel «4I5-555-O142|PHONE_NUMBER», SSN «2l9-O9-9999|US_SSN»`));
