import type { EntityType } from '@blotter/policy';
import { PhraseIndex } from '../text/phrase-index';
import { wordSet } from '../text/tokens';
import { NATIONAL_IDS } from './national-ids';
import type { ValueKind } from './values';

/** What a field label, column heading or key says about its value. */
export interface Label {
  type: EntityType;
  kind: ValueKind;
  /** The word has other uses, so it counts only right before a value that looks the part. */
  isWeak: boolean;
  /** Values that show a heading to have another meaning, as `fail` does under `pass`. */
  unless?: RegExp;
}

// prettier-ignore
const LABELS: [type: EntityType, kind: ValueKind, sure: string, weak?: string][] = [
  ['PERSON', 'name',
    `first name, last name, full name, given name, family name, middle name, maiden name, surname, forename, nickname, fname,
    lname, legal name, preferred name, patient name, employee name, contact name, student name, member name, cardholder,
    last first, next of kin, emergency contact, vorname, nachname, prénom, nom de famille, apellido, cognome, 姓名, 氏名`,
    `name, narne, patient, customer, client, employee, contact, applicant, owner, author, manager, supervisor, assignee, recipient,
    sender, beneficiary, guardian, spouse, mother, father, tenant, landlord, physician, doctor, attending, signed, signature,
    signed by, attn, holder, insured, student, guest, passenger, witness, person, nom, nombre, nome`],
  ['ORGANIZATION', 'name',
    'employer, employer name, company name, organization name, organisation name, business name, bank name, school name',
    'company, organization, organisation, vendor, supplier, insurer, hospital, school, university, firm'],
  ['LOCATION', 'name',
    'city, town, birthplace, place of birth, place of issue, hometown, county, suburb, city name, ville, ciudad, stadt',
    'country, state, province, location, region'],
  ['STREET_ADDRESS', 'address', 'street, street address, street name, address line, address1, address2, straße, strasse', 'address, addr, residence, adresse, dirección, 地址, 住所'],
  ['POSTAL_CODE', 'postcode', 'zip code, postal code, post code, plz, postleitzahl, code postal, código postal, eircode, pincode, 〒, 邮编', 'zip, cep'],
  ['LOCATION', 'coordinate', 'latitude, longitude, gps', 'lat, lon, lng, coordinates'],
  ['DATE_OF_BIRTH', 'date',
    `dob, date of birth, birth date, birth time, birthday, bday, born, birth year, birth month, year of birth, geburtsdatum, geboren, date de naissance,
    fecha de nacimiento, data di nascita, né le, née le, nacido, nacida, nací, nato il, nata il, data de nascimento, geboortedatum,
    дата рождения, 生年月日, 出生日期, 생년월일, d0b`],
  ['AGE', 'age', '', 'age, aged, edad'],
  ['PHONE_NUMBER', 'phone',
    `phone, telephone, tel, cellphone, fax, telefax, te1, ph0ne, whatsapp, pager, beeper, msisdn, contact number, contact no, mobile number, cell number,
    call me, text me, reach me, call us, callback, telefon, telefono, telefone, telefoon, telefonnummer, celular, móvil, тел, телефон, 电话, 手机, 電話, 전화`,
    'mobile, cell, mob, ph, call, dial, landline, my number, her number, his number, handy'],
  ['USERNAME', 'username', 'username, user name, screen name, login name, benutzername', 'user, login, handle, skype, insta, instagram, discord, snapchat, telegram, tiktok, venmo, gamertag, account name'],
  ['PASSWORD', 'password', 'password, passwd, passphrase, passcode, security answer, passwort, kennwort, mot de passe, contraseña, senha, 密码, пароль', 'pwd, pw, pass'],
  ['PASSWORD', 'pin', 'otp, verification code, one time code, access code, pin code, pin number, 2fa code', 'pin, your code, door code, gate code, alarm code, login code'],
  ['SECRET', 'secret',
    `api key, secret key, access key, private key, client secret, api secret, access token, auth token, refresh token, api token,
    session token, account key, license key, encryption key, signing key`,
    'secret, token, session id, cookie, credential'],
  ['CREDIT_CARD', 'account', 'credit card, debit card, card number, card no, cc number, ccn, mastercard, amex', 'card, cc'],
  ['CREDIT_CARD', 'pin', 'cvv, cvc, cvv2, cvc2, security code'],
  ['CREDIT_CARD', 'expiry', '', 'exp, expiry, expires, expiration, exp date, expiry date, expiration date, valid thru'],
  ['IBAN_CODE', 'account', 'iban'],
  ['ABA_ROUTING_NUMBER', 'account', 'routing number, routing no, aba, rtn', 'routing'],
  ['US_BANK_NUMBER', 'account', 'checking account, savings account, us bank account'],
  ['BANK_ACCOUNT', 'account', 'bank account, account number, account no, acct, sort code, bsb, ifsc, clabe, kontonummer, bban, numéro de compte, número de cuenta, numero di conto, rekeningnummer, номер счета, 口座番号, 账号, 계좌번호', 'account, a/c'],
  ['BANK_ACCOUNT', 'bic', 'bic, swift code', 'swift'],
  ['CRYPTO', 'account', 'wallet address, bitcoin address', 'wallet'],
  ['MEDICAL_LICENSE', 'code', 'dea, medical license, medical licence, gmc number'],
  ['HEALTHCARE_ID', 'code',
    `mrn, medical record, patient id, patient number, patient no, health plan, health insurance, health card, insurance id, member id,
    subscriber id, medicare, medicaid, hospital number, unit no, mr #`,
    'chart, encounter, accession, specimen, prescription, rx'],
  ['ID_NUMBER', 'code',
    `passport, national id, identity card, id card, id number, identification number, tax id, taxpayer id, tax number, vat number,
    license plate, licence plate, plate number, vehicle registration, driver's licence, driving license, license number, licence number,
    employee id, employee number, staff id, student id, customer id, user id, policy number, serial number, imei, vin, utr, passeport,
    kundennummer, numéro de client, número de cliente, cédula, cnpj, cuit, паспорт, инн, снилс, マイナンバー, 护照号, green card`,
    `id, identifier, identification, ref, reference, tin, ein, vat, pan, uid, license, licence, plate, registration, badge, serial, policy,
    claim, case, docket, ticket, order, invoice, booking, reservation, confirmation, tracking, membership, permit, visa, certificate,
    transaction, loan, contract, inmate, rut, trn`],
  ['ID_NUMBER', 'number', '', 'number, no, num, nr, nbr, nummer, numéro, #'],
];

function buildIndex(): PhraseIndex<Label> {
  const index = new PhraseIndex<Label>(true);
  const add = (list: string, label: Label) => {
    for (const phrase of list.split(',').map((each) => each.trim())) {
      index.add(phrase, label);
      const hasPlural = (label.isWeak ? /[a-z]{4}$|^(?:id|pin)$/ : /[a-z]{2}$/).test(phrase);
      if (hasPlural) index.add(phrase.endsWith('s') ? `${phrase}es` : `${phrase}s`, label);
    }
  };
  for (const { type, labels } of NATIONAL_IDS) add(labels, { type, kind: 'national', isWeak: false });
  for (const [type, kind, sure, weak = ''] of LABELS) {
    add(sure, { type, kind, isWeak: false });
    add(weak, { type, kind, isWeak: true });
  }
  return index;
}

export const LABEL_INDEX = buildIndex();

export const scoreAfter = ({ isWeak }: { isWeak: boolean }): number => (isWeak ? 0.65 : 0.9);

const TECHNICAL = `file product item host server service app process thread build commit request trace span run event task
  step page line port version error status row block sheet image container`;
/** What has a name, or else a number or an address, that is not a person's. */
const NAMED_THINGS =
  wordSet(`${TECHNICAL} domain application project package module class function method field column table
  database bucket queue job plan model brand drug medication test tool skill tag category role device form report document
  folder branch template feature color colour`);
const NUMBERED_THINGS = wordSet(`${TECHNICAL} part model issue sequence prime random large total memory`);

/** Whether the word before a label shows that it is a thing's, as in `file name`. */
export function isAboutThing(before: string, { kind }: Pick<Label, 'kind'>): boolean {
  const word = /([a-z]+)[ ._-]?$/.exec(before.slice(-20).toLowerCase())?.[1] ?? '';
  const things = kind === 'name' ? NAMED_THINGS : NUMBERED_THINGS;
  return things.has(word) || things.has(word.replace(/s$/, ''));
}
