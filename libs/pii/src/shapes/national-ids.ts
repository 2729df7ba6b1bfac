import type { EntityType } from '@blotter/policy';
// The whole of stdnum takes a quarter of a second to load.
import { validate as auAbn } from 'stdnum/lib/cjs/au/abn';
import { validate as auTfn } from 'stdnum/lib/cjs/au/tfn';
import { validate as brCpf } from 'stdnum/lib/cjs/br/cpf';
import { validate as cnRic } from 'stdnum/lib/cjs/cn/ric';
import { validate as deIdnr } from 'stdnum/lib/cjs/de/idnr';
import { validate as esNif } from 'stdnum/lib/cjs/es/nif';
import { validate as frNir } from 'stdnum/lib/cjs/fr/nir';
import { validate as inAadhaar } from 'stdnum/lib/cjs/in/aadhaar';
import { validate as plPesel } from 'stdnum/lib/cjs/pl/pesel';
import { validate as trTckn } from 'stdnum/lib/cjs/tr/tckimlik';
import { passesLuhn } from './checksums';

interface NationalId {
  type: EntityType;
  /** The names that it goes by, separated by commas. After one of these, any code is taken for it. */
  labels: string;
  /** For a shape that is enough without a label, with `check` if other numbers share it. */
  shape?: RegExp;
  /** The tokens with which the shape can begin. */
  at?: RegExp;
  check?: (value: string) => boolean;
}

const valid = (validate: (value: string) => { isValid: boolean }) => (value: string) => validate(value).isValid;

function isNhsNumber(value: string): boolean {
  return [...value.replace(/\D/g, '')].reduce((sum, digit, at) => sum + Number(digit) * (10 - at), 0) % 11 === 0;
}

// prettier-ignore
export const NATIONAL_IDS: NationalId[] = [
  { type: 'US_ITIN', labels: 'itin, individual taxpayer identification', at: /^9\d\d$/, shape: /9\d\d[ -](?:5\d|6[0-5]|7\d|8[0-8]|9[0-24-9])[ -]\d{4}/ },
  { type: 'US_SSN', labels: 'ssn, s5n, ss #, ss no, social security, social, soc sec', at: /^(?:\d{3}|XXX|xxx|\*)$/, shape: /\d{3}(?:-(?:\r?\n {0,20})?\d\d-(?:\r?\n {0,20})?| \d\d |\.\d\d\.| - \d\d - )\d{4}|[Xx*]{3}-[Xx*]{2}-\d{4}/ },
  { type: 'US_EIN', labels: 'ein number, fein, employer identification, federal tax id', at: /^\d\d$/, shape: /\d\d-\d{7}/ },
  { type: 'US_PASSPORT', labels: 'us passport, united states passport, american passport' },
  { type: 'US_DRIVER_LICENSE', labels: "driver's license, driver license, dl, dln, cdl" },
  { type: 'US_MBI', labels: 'mbi, medicare beneficiary, medicare id', at: /^[1-9][A-Z][A-Z\d]\d\w*$/, shape: /[1-9][AC-HJKMNP-RT-Y][A-Z\d]\d-?[A-Z][A-Z\d]\d-?[A-Z]{2}\d\d/ },
  { type: 'US_NPI', labels: 'npi, national provider' },
  { type: 'CA_SIN', labels: 'sin, social insurance, assurance sociale', at: /^\d{3}$/, shape: /[0-79]\d\d(?: \d{3} |-\d{3}-)\d{3}/, check: passesLuhn },
  { type: 'MX_CURP', labels: 'curp', at: /^[A-Z]{4}\d\w{13}$/, shape: /[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d/ },
  { type: 'BR_CPF', labels: 'cpf', at: /^(?:\d{3}){1,3}$/, shape: /\d{3}\.?\d{3}\.?\d{3}-\d\d/, check: valid(brCpf) },
  { type: 'UK_NHS', labels: 'nhs', at: /^[4-9]\d\d$/, shape: /[4-9]\d\d \d{3} \d{4}/, check: isNhsNumber },
  { type: 'UK_NINO', labels: 'nino, national insurance, ni number, ni no', at: /^[A-Z]{2}(?:\d\d){0,3}[A-D]?$/, shape: /[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]/ },
  { type: 'UK_PASSPORT', labels: 'uk passport, british passport' },
  { type: 'UK_DRIVING_LICENCE', labels: 'driving licence, dvla', at: /^[A-Z][A-Z\d]{15}$/, shape: /[A-Z][A-Z9]{4}\d[0156]\d[0-3]\d\d[A-Z9]{2}[A-Z\d][A-Z]{2}/ },
  { type: 'UK_VEHICLE_REGISTRATION', labels: 'number plate, vrn, uk vehicle registration', at: /^[A-Z]{2}\d\d[A-Z]*$/, shape: /[A-HJ-PR-Y]{2}[0-25-7]\d ?[A-HJ-PR-Z]{3}/ },
  { type: 'DE_TAX_ID', labels: 'steuer id, steueridentifikationsnummer, identifikationsnummer, idnr, german tax id', at: /^\d\d(?:\d{9})?$/, shape: /[1-9]\d ?\d{3} ?\d{3} ?\d{3}/, check: valid(deIdnr) },
  { type: 'DE_TAX_NUMBER', labels: 'steuernummer, steuer nr, st nr', at: /^\d{2,3}$/, shape: /\d{2,3}\/\d{3}\/\d{5}/ },
  { type: 'DE_VAT_ID', labels: 'ust id nr, ust id, umsatzsteuer id, umsatzsteuer identifikationsnummer', at: /^DE\d*$/, shape: /DE ?\d{9}/ },
  { type: 'DE_ID_CARD', labels: 'personalausweis, personalausweisnummer, ausweisnummer, german id card' },
  { type: 'DE_PASSPORT', labels: 'reisepass, reisepassnummer, passnummer, german passport' },
  { type: 'DE_SOCIAL_SECURITY', labels: 'rentenversicherungsnummer, sozialversicherungsnummer, rvnr, sv nummer', at: /^\d\d(?:\d{6}[A-Z\d]*)?$/, shape: /\d\d ?[0-3]\d[01]\d{3} ?[A-Z] ?\d{3}/ },
  { type: 'DE_HEALTH_INSURANCE', labels: 'krankenversichertennummer, krankenversicherungsnummer, versichertennummer, kvnr' },
  { type: 'DE_FUEHRERSCHEIN', labels: 'führerschein, führerscheinnummer, fuehrerschein' },
  { type: 'DE_KFZ', labels: 'kennzeichen, kfz, nummernschild', at: /^[A-Z]{1,3}$/, shape: /[A-Z]{1,3}-[A-Z]{1,2} \d{2,4}[EH]?/ },
  { type: 'DE_HANDELSREGISTER', labels: 'handelsregister, handelsregisternummer', at: /^HR[AB]\d*$/, shape: /HR[AB] ?\d{3,6}/ },
  { type: 'DE_LANR', labels: 'lanr, arztnummer' },
  { type: 'DE_BSNR', labels: 'bsnr, betriebsstättennummer' },
  { type: 'FR_NIR', labels: 'nir, sécurité sociale, insee', at: /^[12](?:\w{12,14})?$/, shape: /[12] ?\d\d ?\d\d ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d/, check: valid(frNir) },
  { type: 'NL_BSN', labels: 'bsn, burgerservicenummer' },
  { type: 'ES_NIE', labels: 'nie', at: /^[XYZ](?:\d{7}[A-Z]?)?$/, shape: /[XYZ]-?\d{7}-?[A-Z]/ },
  { type: 'ES_NIF', labels: 'nif, dni', at: /^\d\d(?:\d{6}[A-Z]?)?$/, shape: /\d\d\.?\d{3}\.?\d{3}-?[A-Z]/, check: (value) => esNif(value.replace(/\W/g, '')).isValid },
  { type: 'ES_PASSPORT', labels: 'pasaporte, spanish passport' },
  { type: 'IT_FISCAL_CODE', labels: 'codice fiscale, fiscal code', at: /^[A-Z]{6}[A-Z\d]{10}$/, shape: /[A-Z]{6}[\dL-V]{2}[A-EHLMPRST]\d[\dL-V][A-Z][\dL-V]{3}[A-Z]/ },
  { type: 'IT_VAT_CODE', labels: 'partita iva, p iva, italian vat', at: /^IT\d*$/, shape: /IT ?\d{11}/ },
  { type: 'IT_DRIVER_LICENSE', labels: 'patente, patente di guida', at: /^[A-Z]{2}\d{7}[A-Z]$/, shape: /[A-Z]{2}\d{7}[A-Z]/ },
  { type: 'IT_IDENTITY_CARD', labels: "carta d'identità, carta di identità, italian identity card", at: /^C[A-Z]\d{5}[A-Z]{2}$/, shape: /C[A-Z]\d{5}[A-Z]{2}/ },
  { type: 'IT_PASSPORT', labels: 'passaporto, italian passport' },
  { type: 'PL_PESEL', labels: 'pesel', at: /^\d{11}$/, shape: /\d{11}/, check: valid(plPesel) },
  { type: 'FI_PERSONAL_IDENTITY_CODE', labels: 'hetu, henkilötunnus, personal identity code', at: /^\d{6}(?:[A-Y]\w{4})?$/, shape: /[0-3]\d[01]\d{3}(?:[+A-FU-Y]\d{3}[\dA-Y]|-\d{3}[A-Y])/ },
  { type: 'SE_PERSONNUMMER', labels: 'personnummer, samordningsnummer, personal identity number', at: /^\d{6}(?:\d\d)?$/, shape: /(?:19|20)?\d\d[01]\d{3}[-+]\d{4}/ },
  { type: 'SE_ORGANISATIONSNUMMER', labels: 'organisationsnummer, org nr', at: /^\d{6}$/, shape: /\d\d[2-9]\d{3}-\d{4}/, check: passesLuhn },
  { type: 'TR_NATIONAL_ID', labels: 'tckn, tc kimlik, kimlik, turkish id', at: /^\d{11}$/, shape: /[1-9]\d{10}/, check: valid(trTckn) },
  { type: 'TR_LICENSE_PLATE', labels: 'plaka, plakası' },
  { type: 'ZA_ID_NUMBER', labels: 'south african id, rsa id', at: /^\d{6}(?:\d{7})?$/, shape: /\d\d(?:0[1-9]|1[0-2])[0-3]\d ?\d{4} ?[01]8\d/, check: passesLuhn },
  { type: 'NG_NIN', labels: 'nin, nimc' },
  { type: 'NG_VEHICLE_REGISTRATION', labels: 'nigerian plate', at: /^[A-Z]{3}$/, shape: /[A-Z]{3}-\d{3}-?[A-Z]{2}/ },
  { type: 'IN_AADHAAR', labels: 'aadhaar, aadhar, uidai', at: /^[2-9]\d{3}$/, shape: /[2-9]\d{3}[ -]\d{4}[ -]\d{4}/, check: valid(inAadhaar) },
  { type: 'IN_GSTIN', labels: 'gstin', at: /^\d\d[A-Z]{5}\w{8}$/, shape: /\d\d[A-Z]{5}\d{4}[A-Z][A-Z\d]Z[A-Z\d]/ },
  { type: 'IN_PAN', labels: 'pan card, pan number, pan no, permanent account number', at: /^[A-Z]{5}\d{4}[A-Z]$/, shape: /[A-Z]{5}\d{4}[A-Z]/ },
  { type: 'IN_PASSPORT', labels: 'indian passport' },
  { type: 'IN_VOTER', labels: 'voter id, epic number, epic no' },
  { type: 'IN_VEHICLE_REGISTRATION', labels: 'indian vehicle registration', at: /^[A-Z]{2}(?:\d\d\w*)?$/, shape: /[A-Z]{2}[ -]?\d\d[ -]?[A-Z]{1,2}[ -]?\d{4}/ },
  { type: 'SG_NRIC_FIN', labels: 'nric, fin number, fin no', at: /^[STFGM]\d{7}[A-Z]$/, shape: /[STFGM]\d{7}[A-Z]/ },
  { type: 'SG_UEN', labels: 'uen, unique entity number', at: /^[TSR\d]\d\w{7}[A-Z]$/, shape: /[TSR]\d\d[A-Z]{2}\d{4}[A-Z]|(?:19|20)\d{7}[A-Z]/ },
  { type: 'AU_ABN', labels: 'abn, australian business number', at: /^\d\d$/, shape: /\d\d \d{3} \d{3} \d{3}/, check: valid(auAbn) },
  { type: 'AU_ACN', labels: 'acn, australian company number' },
  { type: 'AU_TFN', labels: 'tfn, tax file number', at: /^\d{3}$/, shape: /\d{3} \d{3} \d{3}/, check: valid(auTfn) },
  { type: 'AU_MEDICARE', labels: 'medicare card, australian medicare', at: /^[2-6]\d{3}$/, shape: /[2-6]\d{3} \d{5} \d/ },
  { type: 'KR_RRN', labels: 'rrn, resident registration, 주민등록번호, 주민번호', at: /^\d{6}$/, shape: /\d\d[01]\d[0-3]\d-[1-4]\d{6}/ },
  { type: 'KR_FRN', labels: 'frn, foreigner registration, 외국인등록번호', at: /^\d{6}$/, shape: /\d\d[01]\d[0-3]\d-[5-8]\d{6}/ },
  { type: 'KR_BRN', labels: 'brn, 사업자등록번호', at: /^\d{3}$/, shape: /\d{3}-\d\d-\d{5}/ },
  { type: 'KR_DRIVER_LICENSE', labels: '운전면허번호, 운전면허', at: /^\d\d$/, shape: /\d\d-\d\d-\d{6}-\d\d/ },
  { type: 'KR_PASSPORT', labels: 'korean passport, 여권번호', at: /^[MSROD]\d{3}[A-Z]\d{4}$/, shape: /[MSROD]\d{3}[A-Z]\d{4}/ },
  { type: 'CN_RESIDENT_ID', labels: '身份证, 身份证号, 身份证号码', at: /^\d{17}[\dXx]$/, shape: /\d{17}[\dXx]/, check: valid(cnRic) },
  { type: 'TH_TNIN', labels: 'tnin, thai national id, thai id, เลขประจำตัวประชาชน', at: /^[1-8]$/, shape: /[1-8][ -]\d{4}[ -]\d{5}[ -]\d\d[ -]\d/ },
  { type: 'PH_TIN', labels: 'philippine tin, bir tin', at: /^\d{3}$/, shape: /\d{3}-\d{3}-\d{3}-\d{3}(?:\d\d)?/ },
];
