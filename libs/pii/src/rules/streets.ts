import type { Finding } from '../scanner-types';
import { anyOf, DIGIT, END, regex, START, type PatternRule } from './pattern-rule';

const PLAIN_SUFFIXES = 'Street St Avenue Ave Road Rd Boulevard Blvd Lane Ln Parkway Pkwy Highway Hwy Terrace Crescent';
/** These are everyday words too, so they count only after capitalised ones. */
const OTHER_SUFFIXES = `Drive Dr Way Court Ct Place Pl Square Sq Circle Cir Close Trail Plaza Alley Row Gardens Grove Mews
  Walk Loop Pike Turnpike Ter Parade Quay Hill Park Heights Broadway Crossing Ridge`;
const PREFIXES = `rue avenue boulevard chemin allée impasse place quai calle avenida avda paseo plaza carrer rua travessa
  via viale piazza corso ulica ul jalan`;
const UNITS = 'apartment apt suite ste unit flat floor fl room rm building bldg';
export const STREET_WORDS = `${PLAIN_SUFFIXES} ${OTHER_SUFFIXES} ${PREFIXES} ${UNITS} PO P O Box`;

export const US_STATES = `AL AK AZ AR CA CO CT DC DE FL GA HI IA ID IL IN KS KY LA MA MD ME MI MN MO MS MT NC ND NE NH NJ NM
  NV NY OH OK OR PA PR RI SC SD TN TX UT VA VT WA WI WV WY`;
const REGION = anyOf(`${US_STATES} AB BC MB NB NL NS ON PE QC SK NSW VIC QLD TAS ACT SA NT AA AE AP`);

const inCapitalsToo = (list: string) => anyOf(`${list} ${list.toUpperCase()}`);
const capitalisedToo = (list: string) =>
  anyOf(`${list} ${list.replace(/(?<!\S)\S/g, (first) => first.toUpperCase())} ${list.toUpperCase()}`);

const HOUSE = String.raw`\d{1,6}(?:-\d{1,4}|/\d{1,4}| 1/2)?[A-Za-z]?`;
const NAME = String.raw`(?:\p{Lu}[\p{L}'-]{0,24}|\p{Lu}\p{L}{0,2}\.|\d{1,3}(?:st|nd|rd|th|ST|ND|RD|TH))`;
const COMPASS = String.raw`(?:\.? (?:[NS][EW]|[NSEW](?=[,.\n]|$)|North|South|East|West)\b)?`;
const NOT_A_NAME =
  anyOf(`the a an of on in at to by for from and or is was down up off per this that my our your each same
  minutes? mins? miles? km hours? blocks? years? days? times? people cars? lanes? way`);
const UNIT = String.raw`(?:${capitalisedToo(UNITS)}\.? ?#? ?(?:[A-Z]?\d{1,5}[A-Za-z]?|[A-Z])|# ?\d{1,5}[A-Z]?|\d{1,2}(?:st|nd|rd|th) [Ff]loor)\b`;
const UK_POSTCODE = String.raw`[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}`;
const CANADIAN_POSTCODE = String.raw`[ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d`;
const POSTCODE = String.raw`(?:${UK_POSTCODE}|${CANADIAN_POSTCODE}|\d{4} ?[A-Z]{2}|\d{4,6}(?:-\d{3,4})?|\d\d-\d{3}|\d{3} \d\d)${END}`;

const street = (score: number, pattern: RegExp): PatternRule => ({
  type: 'STREET_ADDRESS',
  score,
  needs: DIGIT,
  pattern,
});
const postcode = (pattern: RegExp): PatternRule => ({ type: 'POSTAL_CODE', score: 0.6, needs: DIGIT, pattern });

export const STREET_RULES: PatternRule[] = [
  street(
    0.85,
    regex('gu')`${START}(?<![:$])${HOUSE},? (?:${NAME}[ \n]){1,4}${inCapitalsToo(PLAIN_SUFFIXES)}\b${COMPASS}`,
  ),
  street(
    0.7,
    regex(
      'gu',
    )`${START}(?<![:$])(?!(?:19|20)\d\d\b.{1,50}(?:Court|Park|Hill)|\d+ (?:Supreme|High|District|Circuit) Court)${HOUSE} (?:${NAME} ){1,3}${inCapitalsToo(OTHER_SUFFIXES)}\b(?!\.? \p{Lu}\p{Ll}+(?<=Dr\.? \p{L}+))${COMPASS}`,
  ),
  street(0.6, regex('gi')`${START}${HOUSE} (?:(?!${NOT_A_NAME} )[a-z\d'.]{1,20} ){1,3}${anyOf(PLAIN_SUFFIXES)}\b`),
  street(
    0.7,
    regex(
      'gu',
    )`${START}${HOUSE}(?: bis)?,? ${capitalisedToo(PREFIXES)}\.? (?:[dl]\p{Ll}{0,3}[ ']){0,2}${NAME}(?: ${NAME}){0,3}`,
  ),
  street(
    0.7,
    regex(
      'gu',
    )`\b(?:${anyOf('Rue Calle Avenida Avda Paseo Carrer Rua Travessa Via Viale Piazza Corso Ulica ul Jalan')}\.? (?:d\p{Ll}{0,4} (?:l\p{Ll}{1,2} )?)?
      ${NAME}(?: ${NAME}){0,3},?|\p{Lu}[\p{L}-]{2,30}${anyOf('stra(?:ß|ss)e str\\.? weg platz allee gasse straat laan gracht gatan vägen vej gade veien katu')}|
      \p{Lu}\p{L}{2,30} (?:Stra(?:ß|ss)e|Str\.|Weg|Allee|Platz)) ${HOUSE}${END}`,
  ),
  street(
    0.85,
    regex(
      'gi',
    )`\b(?:p\.? ?o\.? ?box|post office box|postfach|(?:psc|unit|rr|hc|rural route) \d{1,5},? box) #?\d{1,6}\b`,
  ),
  street(0.6, regex('g')`\b[AFD]PO A[AEP] \d{5}\b`),
  postcode(regex('g')`${START}(?:${UK_POSTCODE}|${CANADIAN_POSTCODE}|\d{5}-\d{4})${END}`),
  postcode(regex('g')`, ${anyOf(US_STATES)},? (?<value>\d{5})${END}`),
  {
    type: 'LOCATION',
    score: 0.5,
    needs: /\.\d{4}/,
    pattern: regex('g')`${START}-?[1-8]?\d\.\d{4,15}(?:° ?[NS])?, ?-?1?\d?\d\.\d{4,15}(?:° ?[EW])?`,
    accept: (value) => !/^-?0\./.test(value),
  },
];

const BREAK = String.raw`(?:\.?,\s{0,4}|\.? {0,2}\n {0,8}| {1,2}|\. (?=${UNIT}))`;
const NEXT_PART = regex(
  'uy',
)`${BREAK}(?:${UNIT}|(?:${NAME},? ){0,3}${REGION},? {1,2}${POSTCODE}|${POSTCODE}(?![ .-]\d{3})|${REGION}\b(?! \p{Lu}{2}|:))`;
const NEXT_PLACE = regex('y')`${BREAK}`;
const UNIT_BEFORE = regex(
  'u',
)`(?:(?:${UNIT}|(?:Plot(?: No\.?)?|House No\.?) ?(?:\d{1,5}[A-Z]?,)?),?\s?)?(?:${START}${HOUSE},? )?$`;
const POSTCODE_AFTER = regex('uy')`,? (?<value>\d{5}(?:-\d{4})?|\d{3}-\d{4})${END}(?! \p{Ll})`;

/**
 * Grows each street line over the unit, town, region and postcode around it, so that an address is one finding, and
 * finds postcodes after towns. `findings` are in order; the result holds only what is new.
 */
export function completeAddresses(text: string, findings: readonly Finding[]): Finding[] {
  const places = findings.filter(({ type }) => ['STREET_ADDRESS', 'LOCATION', 'POSTAL_CODE'].includes(type));
  if (!places.length) return [];
  const placeAt = new Map(places.map((place) => [place.start, place]));
  const takenAt = new Set(
    findings.filter((finding) => placeAt.get(finding.start) !== finding).map(({ start }) => start),
  );
  const completed: Finding[] = [];
  let reached = 0;
  for (const place of places) {
    if (place.start < reached) continue;
    if (place.type === 'STREET_ADDRESS') {
      const before = UNIT_BEFORE.exec(text.slice(Math.max(reached, place.start - 32), place.start))?.[0] ?? '';
      const isNumbered = /^\d/.test(text.charAt(place.start)) && /\d,? $/.test(before) && !/^\D/.test(before);
      reached = addressEnd(text, place.end, placeAt, takenAt);
      completed.push({
        type: place.type,
        start: place.start - (isNumbered ? 0 : before.length),
        end: reached,
        score: place.score,
      });
      continue;
    }
    POSTCODE_AFTER.lastIndex = place.end;
    const [start, end] = POSTCODE_AFTER.exec(text)?.indices?.groups?.value ?? [];
    if (start && end && !takenAt.has(start)) completed.push({ type: 'POSTAL_CODE', start, end, score: place.score });
  }
  return completed;
}

const MAX_PARTS = 6;

function addressEnd(text: string, end: number, placeAt: Map<number, Finding>, takenAt: Set<number>): number {
  for (let parts = 0; parts < MAX_PARTS; parts++) {
    NEXT_PLACE.lastIndex = NEXT_PART.lastIndex = end;
    if (!NEXT_PLACE.test(text)) break;
    const place = placeAt.get(NEXT_PLACE.lastIndex);
    const isSecondAddress =
      place?.type === 'STREET_ADDRESS' &&
      /^\d+ \D/.test(text.slice(place.start, place.end)) &&
      /\d \D/.test(text.slice(Math.max(0, end - 40), end));
    if (isSecondAddress) break;
    const isTaken = takenAt.has(NEXT_PLACE.lastIndex) && /\d/.test(text.charAt(NEXT_PLACE.lastIndex));
    const next = Math.max(!isTaken && NEXT_PART.test(text) ? NEXT_PART.lastIndex : 0, place?.end ?? 0);
    if (!next) break;
    end = next;
  }
  return end;
}
