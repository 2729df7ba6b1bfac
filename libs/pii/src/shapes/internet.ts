import { isIPv6 } from 'node:net';
import { parse } from 'tldts';
import { listed } from '../language/languages';
import { SPACELESS, WORD_CHARACTER, wordSet } from '../text/characters';
import { EMAIL_WORD, LINK_PART } from '../text/tokens';
import { USER_AND_PASSWORD } from './secrets';
import { anyOf, sticky, type Shape } from './shape';

const LOCAL = String.raw`${WORD_CHARACTER}(?:${WORD_CHARACTER}|[._%+'-]){0,63}`;
const HOST_LABEL = String.raw`(?:${WORD_CHARACTER}|[_-]){1,63}`;
const COMMON_SUFFIXES = 'com org net edu gov mil info biz';
const SPELLED_DOT = String.raw`(?: ?[[({<] ?(?:dot|\.) ?[\])}>] ?| dot )`;
const SPELLED_LOCAL = String.raw`(?<![\w.+-])[\w.+-]{1,64}(?:${SPELLED_DOT}[\w+-]{1,30}){0,3}`;
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;

/** Real suffixes that far more often end a file's name, a property or a run-on sentence. */
const DOUBTFUL_SUFFIXES = wordSet(
  'ad am as at be by cc do id in is it md me ml mo my no pl pm ps py rs sh so st tf to us',
);
const NEWER_SUFFIXES = wordSet(`${COMMON_SUFFIXES} int xyz online dev tech blog`);
const ANNOTATIONS = new Set(listed('annotations'));
const VOCABULARY = new RegExp(String.raw`^\w+://(?:[\w-]+\.)*${anyOf(listed('vocabularies'))}(?:[/#]|$)`);

const email = (name: string, score: number, at: RegExp, pattern: RegExp): Shape => ({
  name,
  type: 'EMAIL_ADDRESS',
  score,
  at,
  pattern,
});

export const EMAIL_SHAPES: Shape[] = [
  email(
    'email address',
    0.99,
    new RegExp(`^${EMAIL_WORD.text}$`),
    sticky('u')`${LOCAL}@(?:${HOST_LABEL}\.){1,8}\p{L}${WORD_CHARACTER}{1,23}`,
  ),
  email(
    'email address without spaces around it',
    0.9,
    /^@/,
    sticky(
      'u',
    )`@(?<=(?<before>[${SPACELESS}]{1,8}|[\w.]{1,64})@)[${SPACELESS}\w-]{1,63}\.(?:[a-z]{2,24}(?:\.[a-z]{2})?|[${SPACELESS}]{2,3})`,
  ),
  email(
    "email address with OCR's stray spaces and commas",
    0.7,
    /^@/,
    sticky(
      'iu',
    )`@(?<=(?<before>${LOCAL}) ?@) ?(?:${HOST_LABEL} ?[.,] ?){1,3}(?:${anyOf(COMMON_SUFFIXES)}|c0m|corn|co\. ?uk)\b`,
  ),
  email(
    'email address with a bracketed at',
    0.85,
    /^[[({<]/,
    sticky('i')`[[({<] ?(?:at|@) ?[\])}>](?<=(?<before>${SPELLED_LOCAL}) ?[[({<] ?(?:at|@) ?[\])}>])
      [ ]?(?:[\w-]{1,63}(?:\.|${SPELLED_DOT})){1,4}[a-z]{2,24}\b`,
  ),
  email(
    'email address in words',
    0.8,
    /^(?:at|@)$/i,
    sticky(
      'i',
    )`(?=(?:at |@)(?:(?:[\w.-]{1,63}${SPELLED_DOT}){1,4}[a-z]{2,6}|${anyOf('gmail yahoo hotmail outlook icloud aol')}\.com)\b)
      (?<=(?<before>${SPELLED_LOCAL}) ?)(?:at |@)(?:[\w-]{1,63}(?:\.|${SPELLED_DOT})){1,4}[a-z]{2,6}\b`,
  ),
];

export const ADDRESS_SHAPES: Shape[] = [
  {
    name: 'web link',
    type: 'URL',
    score: 0.9,
    at: /^(?:https?|www)$/i,
    pattern: sticky('i')`(?:https?://(?!${USER_AND_PASSWORD})|www\.)${LINK_PART}{2,}`,
    accept: (value) => !VOCABULARY.test(value) && linkLength(value),
  },
  {
    name: 'link of another scheme',
    type: 'URL',
    score: 0.9,
    at: /^:$/,
    // The scheme says what kind of service it is, and stays as it does before credentials.
    pattern: sticky('i')`://(?<=\b[a-z][a-z\d+]{1,15}://)(?!${USER_AND_PASSWORD})(?<value>${LINK_PART}{2,2000})`,
    accept: linkLength,
  },
  {
    name: 'bare domain',
    type: 'URL',
    score: 0.6,
    at: /^\.$/,
    pattern: sticky(
      'i',
    )`\.(?=[a-z\d])(?<=(?<![\w.@/$-])(?<before>[a-z\d][a-z\d-]{0,62})\.)(?:[a-z\d][a-z\d-]{0,62}\.){0,5}[a-z]{2,12}
      (?![\w(@-]|\.\w)(?::\d{2,5})?(?:/${LINK_PART}{0,2000})?`,
    mayBeCode: true,
    accept: (value) => isDomain(value) && linkLength(value),
  },
  {
    name: 'MAC address',
    type: 'MAC_ADDRESS',
    score: 0.9,
    at: /^(?:[\da-f]{2}){1,2}$/i,
    pattern: sticky('i')`(?<!\b[\da-f]{2}[:-])
      (?:[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}|(?=[\d.]{0,13}[a-f])(?:[\da-f]{4}\.){2}[\da-f]{4})(?!\w|[:.-][\da-f]{2}\b)`,
  },
  {
    name: 'IPv6 address',
    type: 'IP_ADDRESS',
    score: 0.9,
    at: /^(?:[\da-f]{1,4}|:)$/i,
    pattern: sticky('i')`(?<![\w.])(?:[\da-f]{1,4}|(?=::))(?::[\da-f]{0,4}){2,8}(?:(?:\.\d{1,3}){3})?(?!\w)`,
    accept: (value) => {
      const address = value.replace(/(?<!:):$/, '');
      return /\d/.test(address) && isIPv6(address) && address.length;
    },
  },
  {
    name: 'IPv4 address',
    type: 'IP_ADDRESS',
    score: 0.9,
    at: /^\d{1,3}$/,
    digits: 4,
    pattern: sticky(
      'i',
    )`(?<!\d\.|${anyOf('version release build section ver')}["']?[:= ] ?["']?|${anyOf('chrome edg opr firefox safari')}/|
      [=~^>]=|[a-z]{4}-(?<!from-|host-|addr-))(?:${OCTET}(?:\.|\[\.\])){3}${OCTET}(?![a-z\d]|\.\d)`,
  },
  {
    name: 'home folder',
    type: 'USERNAME',
    score: 0.6,
    at: /^(?:home|Users|u)$/,
    pattern: sticky('u')`(?:(?<=(?<!\w)/)(?:home|Users)/|(?<=:\\{1,2})Users\\{1,2}|(?<![\w/]/|\w)u/)
      (?<value>[\p{L}\d_][\p{L}\d_.-]{1,38}[\p{L}\d])`,
  },
];

export const HANDLE_SHAPES: Shape[] = [
  {
    name: "user in a web server's log",
    type: 'USERNAME',
    score: 0.8,
    at: /^-$/,
    pattern: sticky()`(?<=\w )- (?<value>[^\s-]\S{0,63}) \[\d\d/\w{3}/\d{4}:`,
  },
  {
    name: 'account on a host',
    type: 'USERNAME',
    score: 0.5,
    at: /^@/,
    pattern: sticky('u')`@(?<=(?<![\w.$-])(?<value>\p{Ll}[\w.-]{1,63})@)(?!latest|next|main|master|sha\d)
      (?:[A-Za-z][\w-]{2,62}(?![\w@/-]|\.\w)|(?:\d{1,3}\.){3}\d)`,
  },
  {
    name: 'handle',
    type: 'USERNAME',
    score: 0.7,
    at: /^@/,
    pattern: sticky(
      'u',
    )`@(?<![\w@]@)(?!0x)(?=\d*[\p{L}_])(?:${WORD_CHARACTER}|_){2,40}(?:[.-]\w{1,30}){0,3}(?![\w(/-]|\.\w| ?=)`,
    mayBeCode: true,
    accept: (value) => !ANNOTATIONS.has(value.slice(1).toLowerCase()),
  },
];

/** Leaves out the sentence's own punctuation, and a brace that the link did not open. */
function linkLength(link: string): number {
  let length = link.length;
  const trailing = link.includes('{') ? /[.,;:!?'*…]/ : /[.,;:!?'*…}]/;
  while (trailing.test(link.charAt(length - 1))) length--;
  return length;
}

function isDomain(value: string): boolean {
  const { isIcann, publicSuffix: suffix, domain } = parse(value);
  if (!isIcann || !suffix || !domain) return false;
  if (/\/\w/.test(value) || suffix.includes('.')) return true;
  if (/^(?:console|log|logger|logging|asp|vb|system)\./i.test(value)) return false;
  // `the end.It was` has a capital after the dot.
  if (/[a-z]\.[A-Z][A-Za-z]*$/.test(value)) return suffix === 'com';
  return suffix.length === 2 ? !DOUBTFUL_SUFFIXES.has(suffix) && domain.length > 5 : NEWER_SUFFIXES.has(suffix);
}
