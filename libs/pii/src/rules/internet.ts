import { isIPv6 } from 'node:net';
import { parse } from 'tldts';
import { SPACELESS, URL_TAIL, WORD_CHARACTER, wordSet } from '../text/tokens';
import { anyOf, regex, type PatternRule } from './pattern-rule';
import { USER_AND_PASSWORD } from './secrets';

const AT = /@/;
const LOCAL = String.raw`${WORD_CHARACTER}(?:${WORD_CHARACTER}|[._%+'-]){0,63}`;
const HOST_LABEL = String.raw`(?:${WORD_CHARACTER}|[_-]){1,63}`;
const COMMON_SUFFIX = anyOf('com org net edu gov mil info biz');
const SPELLED_DOT = String.raw`(?: ?[[({<] ?(?:dot|\.) ?[\])}>] ?| dot )`;
const SPELLED_LOCAL = String.raw`(?<![\w.+-])[\w.+-]{1,64}(?:${SPELLED_DOT}[\w+-]{1,30}){0,3}`;
const UNBRACKETED = String.raw`(?:(?![()[\]])${URL_TAIL})`;
const bracketed = (inner: string) => String.raw`[([]${inner}{0,500}[)\]]`;
/** A link ends at a bracket that it did not open, as in Markdown's `[a](link),[b](link)`. */
const LINK_PART = `(?:${UNBRACKETED}|${bracketed(`(?:${UNBRACKETED}|${bracketed(UNBRACKETED)})`)}|[([])`;
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;

/** Real suffixes that far more often end a file's name, a property or a run-on sentence. */
const DOUBTFUL_SUFFIXES = wordSet(
  'ad am as at be by cc do id in is it md me ml mo my no pl pm ps py rs sh so st tf to us',
);
const NEWER_SUFFIXES = wordSet('com org net edu gov mil int info biz xyz online dev tech blog');
/** Written after an at sign in code. */
const ANNOTATIONS = wordSet(`param returns return throws override deprecated see example type import media property test
  todo author since staticmethod classmethod dataclass autowired here channel everyone all`);

export const EMAIL_RULES: PatternRule[] = [
  {
    type: 'EMAIL_ADDRESS',
    score: 0.99,
    needs: /@|%40|&#64;/,
    pattern: regex(
      'gu',
    )`(?:@|%40|&#64;)(?<=(?<before>${LOCAL})(?:@|%40|&#64;))(?:${HOST_LABEL}\.){1,8}\p{L}${WORD_CHARACTER}{1,23}`,
  },
  {
    type: 'EMAIL_ADDRESS',
    score: 0.9,
    needs: AT,
    pattern: regex(
      'gu',
    )`@(?<=(?<before>[${SPACELESS}]{1,8}|[\w.]{1,64})@)[${SPACELESS}\w-]{1,63}\.(?:[a-z]{2,24}(?:\.[a-z]{2})?|[${SPACELESS}]{2,3})`,
  },
  {
    // With the stray spaces and commas of OCR.
    type: 'EMAIL_ADDRESS',
    score: 0.7,
    needs: AT,
    pattern: regex(
      'giu',
    )`@(?<=(?<before>${LOCAL}) ?@) ?(?:${HOST_LABEL} ?[.,] ?){1,3}(?:${COMMON_SUFFIX}|c0m|corn|co\. ?uk)\b`,
  },
  {
    // On an internal host, as in `ana@mailhub`.
    type: 'EMAIL_ADDRESS',
    score: 0.5,
    needs: AT,
    pattern: regex(
      'gu',
    )`@(?<=(?<before>\p{L}[\w.-]{1,63})@)(?!latest|next|main|master|sha\d)[A-Za-z][\w-]{2,62}(?![\w@/-]|\.\w)`,
  },
  {
    type: 'EMAIL_ADDRESS',
    score: 0.85,
    pattern: regex('gi')`[[({<] ?(?:at|@) ?[\])}>](?<=(?<before>${SPELLED_LOCAL}) ?[[({<] ?(?:at|@) ?[\])}>])
      [ ]?(?:[\w-]{1,63}(?:\.|${SPELLED_DOT})){1,4}[a-z]{2,24}\b`,
  },
  {
    type: 'EMAIL_ADDRESS',
    score: 0.8,
    needs: /dot|\[\.]/i,
    pattern: regex(
      'gi',
    )`(?: at |@)(?<=(?<before>${SPELLED_LOCAL})(?: at |@))(?:[\w.-]{1,63}${SPELLED_DOT}){1,4}[a-z]{2,6}\b`,
  },
  {
    type: 'EMAIL_ADDRESS',
    score: 0.7,
    pattern: regex(
      'gi',
    )` at (?<=(?<before>[\w.+-]{2,64}) at )${anyOf('gmail yahoo hotmail outlook icloud aol')}\.com\b`,
  },
];

export const ADDRESS_RULES: PatternRule[] = [
  {
    type: 'URL',
    score: 0.9,
    needs: /:\/\/|www\./i,
    pattern: regex(
      'gi',
    )`(?:://(?<=(?<before>\b[a-z][a-z\d+]{1,15})://)(?!${USER_AND_PASSWORD})|\bwww\.)${LINK_PART}{2,}`,
    accept: urlLength,
  },
  {
    type: 'URL',
    score: 0.6,
    needs: /\w\.[a-z]{2}/i,
    pattern: regex(
      'gi',
    )`(?<![\w.@-])(?:[a-z\d][a-z\d-]{0,62}\.){1,6}[a-z]{2,12}(?![\w(@-])(?::\d{2,5})?(?:/${LINK_PART}{0,2000})?`,
    accept: (value) => isDomain(value) && urlLength(value),
  },
  {
    type: 'MAC_ADDRESS',
    score: 0.9,
    needs: /[:-][\da-f]{2}[:-]|\.[\da-f]{4}\./i,
    pattern: regex('gi')`(?<![\da-z]|\b[\da-f]{2}[:-])
      (?:[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}|(?=[\d.]{0,13}[a-f])(?:[\da-f]{4}\.){2}[\da-f]{4})(?!\w|[:.-][\da-f]{2}\b)`,
  },
  {
    type: 'IP_ADDRESS',
    score: 0.9,
    needs: /:[\da-f]{0,4}:/i,
    pattern: regex('gi')`(?<![\w.])(?:[\da-f]{1,4}|(?=::))(?::[\da-f]{0,4}){2,8}(?:(?:\.\d{1,3}){3})?(?!\w)`,
    accept: (value) => {
      const address = value.replace(/(?<!:):$/, '');
      return /\d/.test(address) && isIPv6(address) && address.length;
    },
  },
  {
    type: 'IP_ADDRESS',
    score: 0.9,
    needs: /\d\[?\.]?\d/,
    pattern: regex(
      'gi',
    )`(?<![a-z\d]|\d\.)(?=\d{1,3}[.[])(?<!${anyOf('version release build section ver')}:? |${anyOf('chrome edg opr firefox safari')}/|[=~^>]=|[a-z]{4}-(?<!from-|host-|addr-))
      (?:${OCTET}(?:\.|\[\.\])){3}${OCTET}(?![a-z\d]|\.\d)`,
  },
  {
    type: 'USERNAME',
    score: 0.6,
    needs: /[/\\]/,
    pattern: regex(
      'gu',
    )`(?:(?<!\w)/(?:home|Users)/|:\\{1,2}Users\\{1,2}|(?<![\w/])/?u/)(?<value>[\p{L}\d_][\p{L}\d_.-]{1,38}[\p{L}\d])`,
  },
];

export const MENTION_RULE: PatternRule = {
  type: 'USERNAME',
  score: 0.7,
  needs: AT,
  pattern: regex('gu')`@(?<![\w@]@)(?=\d*[\p{L}_])(?:${WORD_CHARACTER}|_){2,40}(?:[.-]\w{1,30}){0,3}(?![\w(/-]|\.\w)`,
  accept: (value) => !ANNOTATIONS.has(value.slice(1).toLowerCase()),
};

/** Leaves out the sentence's own punctuation, and a brace that the link did not open. */
function urlLength(url: string): number {
  let length = url.length;
  const trailing = url.includes('{') ? /[.,;:!?'*…]/ : /[.,;:!?'*…}]/;
  while (trailing.test(url.charAt(length - 1))) length--;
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
