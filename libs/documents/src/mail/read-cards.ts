import libqp from 'libqp';
import { encoded, unescaped, whole } from '../core/editable-text.js';
import { withoutEncodedWords } from '../core/encoded-content.js';
import { setOf } from '../core/patterns.js';
import type { Format, Job } from '../format.js';
import { decodeText } from '../text/encoding.js';
import { opaqueId } from './ids.js';

const PROPERTY = /^(?:[\w-]+\.)?([\w-]+)((?:;[\w-]+(?:=(?:"[^"]*"|[^";:])*)?)*):(.*)$/s;
const PARAMETER = /;([\w-]+)(?:=((?:"[^"]*"|[^";:])*))?/g;
/** The structure of the file and the times of events, without which a calendar does not open. */
const MACHINERY = setOf(`BEGIN END VERSION METHOD CALSCALE SEQUENCE STATUS CLASS TRANSP PRIORITY ACTION TRIGGER
  DURATION DTSTART DTEND DTSTAMP DUE CREATED LAST-MODIFIED RRULE RDATE EXDATE RECURRENCE-ID
  TZID TZNAME TZOFFSETFROM TZOFFSETTO TZURL`);
const PLAIN_PARAMETER = /^(?:TYPE|VALUE|TZID|ROLE|PARTSTAT|RSVP|CUTYPE|RELATED|RANGE|PREF)$/;
const LABELS: Record<string, string> = {
  SUMMARY: '',
  DESCRIPTION: '',
  COMMENT: '',
  NOTE: '',
  LOCATION: '',
  CATEGORIES: '',
  CONTACT: '',
  PRODID: '',
  URL: '',
  TITLE: '',
  ROLE: '',
  ORGANIZER: '',
  ATTENDEE: '',
  EMAIL: 'email',
  FN: 'full name',
  N: 'full name',
  NICKNAME: 'nickname',
  TEL: 'phone',
  ADR: 'address',
  LABEL: 'address',
  BDAY: 'date of birth',
  ORG: 'company',
};

/** iCalendar and vCard, which share their syntax. A property that is not known is left out. */
export const readCards: Format = (bytes, job) => {
  const { text } = decodeText(bytes, job.encoding ?? 'utf-8');
  // The first vCards continue quoted-printable lines in that encoding's own way.
  const lines = text
    .replace(/\r?\n[ \t]/g, '')
    .replace(/^.*QUOTED-PRINTABLE.*(?:(?<==)\r?\n.*)+/gim, (line) => line.replace(/=\r?\n/g, ''))
    .split(/\r?\n/);
  const writers = lines.flatMap((line, index) => (line.trim() && readProperty(line, index + 1, job)) || []);
  return () => Buffer.from(writers.map((write) => `${write().replace(/.{60}(?!$)/gu, '$&\r\n ')}\r\n`).join(''));
};

function readProperty(source: string, line: number, job: Job): (() => string) | undefined {
  const [, given = '', parameters = '', raw = ''] = PROPERTY.exec(source) ?? [];
  const name = given.toUpperCase();
  const isId = name === 'UID' || name === 'RELATED-TO';
  if (!isId && !MACHINERY.has(name) && (!(name in LABELS) || /ENCODING=b/i.test(parameters)))
    return void job.removed('attachments, photos and other properties of calendars and contact cards');
  const place = { line, part: name };
  let value = isId
    ? opaqueId(raw)
    : /QUOTED-PRINTABLE/i.test(parameters)
      ? libqp.decode(raw).toString().replace(/\r?\n/g, '\\n')
      : raw;
  let person = '';
  let kept = '';
  for (const [parameter, key = '', content = ''] of parameters.matchAll(PARAMETER)) {
    if (key.toUpperCase() === 'CN') person = content.replaceAll('"', '');
    else if (PLAIN_PARAMETER.test(key.toUpperCase())) kept += parameter;
  }
  job.inspect(
    whole(person, (edited) => (person = edited.replaceAll('"', ''))),
    { place, contexts: ['full name'] },
  );
  if (!isId) {
    const escaped = encoded(
      whole(value, (edited) => (value = edited)),
      (text) => text.replace(/[\\;,]/g, '\\$&').replace(/\r?\n/g, '\\n'),
    );
    const content = unescaped(escaped, /\\[nN\\;,]|;/g, (escape) =>
      escape === ';' ? ' ' : /n/i.test(escape) ? '\n' : escape[1]!,
    );
    const about = { place, contexts: LABELS[name] ? [LABELS[name]] : [], searchOnly: MACHINERY.has(name) };
    job.inspect(withoutEncodedWords(content, job, about), about);
  }
  return () => `${name}${person && `;CN="${person}"`}${kept}:${value}`;
}
