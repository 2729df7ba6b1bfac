import { expectFinds, itFinds } from '../test/marked';
import { redact } from '.';

describe('clinical notes', () =>
  itFinds(`
    History of Parkinson's disease. Placed in Trendelenburg position, with a Hickman catheter.
    «Ana|PERSON»'s disease is better, says Mr. «Hickman|PERSON».
    «Gu|PERSON» said that she and Dr. «Vanco|PERSON» would come.
    HPI: she comes back Tues «4/2|DATE_TIME».
    started vanco and zosyn. lytes repleted. hct stable. dtr «susan|PERSON» in to visit.
    ID: VANCO AND CEFEPIME. ENDO: RISS. Klebsiella and Pseudomonas grew.
    DR «SMALL|PERSON» NOTIFIED.
    Mother died at «74|AGE». He is in his late «80|AGE»s, and she had her «93|AGE»rd birthday.
    A «54|AGE»F referred for pain 7/10, seen «3/14 and 3/16|DATE_TIME». Beeper «33412|PHONE_NUMBER»`));

describe('records with fields by position', () =>
  itFinds(`
    PID|1||«00482913|HEALTHCARE_ID»^^^^MR~«A77|HEALTHCARE_ID»||«BEST|PERSON»^«HOPE|PERSON»||«19610304|DATE_OF_BIRTH»|F|||«OLD MILL|STREET_ADDRESS»^^«HOPE MILLS|LOCATION»^«NC|LOCATION»^«28348|POSTAL_CODE»||^^^^^«910|PHONE_NUMBER»^«5550142|PHONE_NUMBER»||||||«219099999|US_SSN»
    NK1|1|«LONG|PERSON»^«WILL|PERSON»⏎PV1|1|I|||||«004777|ID_NUMBER»^«STRONG|PERSON»^«MARK|PERSON» NK1|2|«LOVE|PERSON»^«JOY|PERSON»
    PID|user|cpu|command
    BEGIN:VCARD⏎N:«Best|PERSON»;«Hope|PERSON»;;;⏎ADR;TYPE=home:;;«Old Mill|STREET_ADDRESS»;«Hope Mills|LOCATION»;;«28348|POSTAL_CODE»;⏎END:VCARD
    P<UTO«ERIKSSON|PERSON»<<«ANNA|PERSON»<<<<<<<<<<<<<<<<<<<<<<<<<⏎«L898902C36UTO7408122F1204159ZE184226B<<<<<10|ID_NUMBER»`));

describe('references to variables', () =>
  itFinds(`
    export MYSQL_PWD=$OTHER; password=$DB_PASSWORD token=%TOKEN%
    password: $(cat /run/pw) api_key=os.environ["KEY"]
    curl -u «admin|USERNAME»:$PASS and postgres://«app|USERNAME»:$PG_PASS@«localhost/app|URL»
    password: «$ecret123|PASSWORD» and $password = "«hunter2|PASSWORD»"`));

describe('forms', () =>
  itFinds(`
    Surname\tDept\tSalary⏎«Okafor|PERSON»\tSales\t50000
    Surname\t«Baker|PERSON»\tFirst name\t«Hope|PERSON»
    Date of birth\t\t«03/04/1961|DATE_OF_BIRTH»⏎Surname\t\t\t«Young|PERSON»⏎Passport no.\t\t«X1234567|ID_NUMBER»⏎Password \t «shadow|PASSWORD»
    Surname        «Young|PERSON»⏎First name     «Hope|PERSON»⏎Password       «shadow|PASSWORD»⏎Employer       «Target|ORGANIZATION»
    Surname   «Young|PERSON»     Password   «shadow|PASSWORD»
    Member ID      :    «99812|HEALTHCARE_ID»⏎password      = «shadow|PASSWORD»
    Username    Role      Last login⏎«hyoung|USERNAME»      admin     never
    Enter your password.  Then go on
    Date of birth⏎⏎«03/04/1961|DATE_OF_BIRTH»⏎⏎Member ID:⏎⏎«A99812|HEALTHCARE_ID»
    1. Applicant's full name ____«Precious Day|PERSON»____⏎2. D.O.B. (dd/mm/yyyy) __«14/02/1988|DATE_OF_BIRTH»__
    Name of child: «Summer Day|PERSON»⏎Social Security Number (last 4): «9999|US_SSN»
    Date of birth / naissance: «12 JAN / JANV 85|DATE_OF_BIRTH»
    Last, First: «Long, Will|PERSON»
    First Name «Alice|PERSON» Last Name⏎Gender:⏎Female Male
    Username / Password: «admin/hunter2|PASSWORD»
    Employer: Self-employed   Emergency contact: Mother
    The car is «1HGCM82633A004352|ID_NUMBER».`));

describe('text that is spelled out or misread', () =>
  itFinds(`
    S S N : «2 8 7 4 3 9 4 2 5|US_SSN»
    Please ask «J o h n|PERSON»   «K o w a l c z y k|PERSON» about it.
    My last name is «K-O-W-A-L-S-K-I|PERSON».
    It is «five five five, zero one four two|PHONE_NUMBER». Take one or two.
    «J o s é|PERSON»  «M ü l l e r|PERSON» lives here, with «J o|PERSON»  «O ' B r i e n|PERSON».
    It is «4 1 5  5 5 5  0 1 4 2|PHONE_NUMBER», born «0 3 / 0 4 / 1 9 6 1|DATE_OF_BIRTH».
    Account number «4 0 1 2 7 7 3 1 9 0 5 5|BANK_ACCOUNT»
    Rate it 0 1 2 3 4 5 6 7 8 9
    Choose a b c or d.
    Te1: «555 0142|PHONE_NUMBER»  S5N «219099999|US_SSN»  on «03/O7/1961|DATE_TIME»`));

describe('history', () =>
  itFinds(`
    «Ibn Khaldun|PERSON» («27 May 1332|DATE_TIME» – «17 March 1406|DATE_TIME») and «Petrarch|PERSON» («1304–1374|DATE_TIME»)
    He served between «1939 and 1945|DATE_TIME», and left in summer «2004|DATE_TIME».
    Dilute it 1/1000 in 1200 steps.`));

describe('labels in other languages', () =>
  itFinds(`
    geboren am «3. März 1961|DATE_OF_BIRTH», Kundennummer «88123456|ID_NUMBER»
    Date de naissance : «3 mars 1961|DATE_OF_BIRTH»
    cédula «1020304050|ID_NUMBER», CNPJ «12.345.678/0001-95|ID_NUMBER»
    ИНН «500100732259|ID_NUMBER», дата рождения «03.07.1961|DATE_OF_BIRTH»
    マイナンバー «123456789012|ID_NUMBER»、〒«100-0001|POSTAL_CODE»、口座番号 «1234567|BANK_ACCOUNT»`));

describe('headings', () =>
  itFinds(`
    # Handover⏎⏎Shipping resumes after the inspection.⏎⏎Ask «Teresa Fairbanks|PERSON» first.
    # «Hanover|LOCATION»⏎⏎Shipping resumes after the inspection.`));

describe('logs', () =>
  itFinds(`
    from «203.0.113.9|IP_ADDRESS» with Chrome/120.0.0.0
    \x1b[32mINFO\x1b[0m name: \x1b[1;31m«Hope Young|PERSON»\x1b[0m from \x1b[33m«203.0.113.9|IP_ADDRESS»\x1b[0m
    {"line": "ssn \\u001b[31m«287-43-9425|US_SSN»\\u001b[0m"}
    │ qty │ password │⏎├─────┼──────────┤⏎│ 1   │ «shadow|PASSWORD»   │`));

describe('chat and text messages', () =>
  itFinds(`
    im «34|AGE» and my insta is «kate.m99|USERNAME», discord: «kate#1234|USERNAME»
    Your code is «482913|PASSWORD». The door code is «4821|PASSWORD». Your code is 100 lines long.
    «771204|PASSWORD» is your verification code. One-time passcode: «305 118|PASSWORD»`));

describe('addresses', () =>
  itFinds(`
    Send it to «Plot 12, Sector 5, Dwarka, New Delhi 110075|STREET_ADDRESS».
    Send it to «RR 2 Box 41, Ames IA|STREET_ADDRESS».
    It is in «Tokyo|LOCATION» «150-0002|POSTAL_CODE».`));

describe('accounts', () =>
  itFinds(`
    CREATE ROLE «mgarcia|USERNAME» WITH LOGIN;⏎REVOKE ALL ON invoices FROM «tnakamura|USERNAME»;
    [Server thread/INFO]: «NightOwl_tv|USERNAME» joined the game
    the password «Tr0ub4dor"&3|PASSWORD» stopped working
    UPDATE users SET user_pass = MD5('«Lighthouse#8|PASSWORD»');`));

describe('neighbours', () =>
  itFinds(`
    «+353 87 555 0142|PHONE_NUMBER» / «1988-03-14|DATE_TIME»
    row 7a64db90-e94f-42aa-8dec-4c1a6d362804 was copied on «8dec|DATE_TIME»
    Search by name or number, e.g. the last one.
    O valor é de no mínimo R$ 420.000,00.
    She fell on «Christmas Eve|DATE_TIME». We sell Christmas trees.
    Bed  Patient     MRN       Diet⏎A1   «Ana Ruiz|PERSON»    «H0582214|HEALTHCARE_ID»  Soft⏎A2   -- empty --⏎A3   «Tom Baker|PERSON»   «H0477930|HEALTHCARE_ID»  Soft`));

describe('a column of states', () => {
  it('holds places, also where one is a name too', () => expectFinds('«AL|LOCATION»', { context: 'state' }));
});

describe('words that only look personal', () =>
  itFinds(`
    GET /api/invoices HTTP/1.1 for invoice «INV-20417|ID_NUMBER»
    Suivie pour une maladie de Crohn.
    La maladie de «Marie|PERSON» inquiète Mme «Crohn|PERSON».
    Side effect,Frequency in adult patients⏎Nausea,Common⏎Headache,Uncommon⏎Fever,Common
    Pacjentka «Halina Urbaniak|PERSON», choroba Hashimoto.
    Mieter;Betrag⏎«Jonas Weber|PERSON»;500⏎«Lena Vogel|PERSON»;620⏎«Paul Richter|PERSON»;480⏎Gesamtbetrag;1600`));

describe('Russian and Polish', () => {
  itFinds(`
    Клиент: «Вера Мороз|PERSON». Вчера звонили «Морозу|PERSON» и писали «Вере|PERSON». К морозу готовы.
    NIP: «526-104-08-28|ID_NUMBER»`);

  it('takes both quotes of a firm', () => {
    expect(redact('Работаю в ООО «Ромашка».', { policy: { action: 'label' } }).text).toBe('Работаю в [ORGANIZATION].');
  });
});

describe('house numbers', () =>
  itFinds(`
    Wir fahren zur «Lindenstraße 14|STREET_ADDRESS».
    er fährt zur «Blumengasse 3a|STREET_ADDRESS» und bringt die Pumpe
    取件地址為«民生路二段47號6樓|STREET_ADDRESS»
    It goes to Ms «Lockhart|PERSON» of «3 Kestrel Rise|STREET_ADDRESS».`));

it('a boarding pass is no password', () => expectFinds('printed', { context: 'boarding pass' }));
