import { anyOf, DIGIT, regex, type PatternRule } from './pattern-rule';
import { isPlaceholder, isVariable } from './values';

const KEY_CHARACTER = String.raw`[\w+/-]`;
/** In a link. A colon before a port does not begin a password. */
export const USER_AND_PASSWORD = String.raw`[^\s:/]{0,64}:(?!\d+/)[^\s"]{1,128}@`;
const LINK = /:\/\//;

/** A word of a shell command, with or without quotes. One that begins with `$` is a variable. */
const SHELL_WORD = String.raw`["']?(?<value>(?<=")[^"\n$][^"\n]{2,200}(?=")|(?<=')[^'\n]{3,200}(?=')|[^\s"'$<\x60-][^\s"'\x60;&]{2,500})`;

const isNoVariable = (value: string) => !isVariable(value);

const inShell = (type: PatternRule['type'], needs: RegExp, before: string): PatternRule => ({
  type,
  score: 0.85,
  needs,
  pattern: regex('g')`${before}${SHELL_WORD}`,
  accept: (value) => !isPlaceholder(value),
});

export const SECRET_RULES: PatternRule[] = [
  {
    type: 'SECRET',
    score: 0.99,
    needs: /PRIVATE KEY/,
    // A key that was cut short has no end line.
    pattern: regex('g')`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----
      (?:(?:[^-]|-(?!----)){0,20000}-----END [A-Z ]{0,32}-----|(?:\s{0,9}[\w+/=]{16,200}){0,400})`,
  },
  {
    type: 'SECRET',
    score: 0.95,
    pattern: regex('g')`\b(?:
      (?:AKIA|ASIA)[A-Z\d]{16}\b|
      (?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|AIza|ya29\.|npm_|hf_|pypi-|whsec_|shp[a-z]{2}_|dop_v1_|
        [srp]k_(?:live|test)_|sk-|SG\.)(?=[\w-]{0,40}[A-Z\d])[\w-]{16,}(?:\.[\w-]{16,})?|
      (?<!-)eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+){0,3})`,
  },
  {
    type: 'SECRET',
    score: 0.9,
    pattern: regex('g')`\b(?:[Bb]earer|Basic|Token) (?<value>[\w+/=~-]{8,}(?:\.[\w+/=~-]+){0,4})`,
    accept: (value) => /\d|=$|[a-z][A-Z].{0,9}[a-z][A-Z]/.test(value),
  },
  // The parts of `scheme://user:password@host`. A password may hold an at sign.
  {
    type: 'PASSWORD',
    score: 0.95,
    needs: LINK,
    pattern: regex('g')`://(?=${USER_AND_PASSWORD})[^:]*:(?<value>[^\s"]{1,128})@`,
    accept: isNoVariable,
  },
  {
    type: 'USERNAME',
    score: 0.9,
    needs: LINK,
    pattern: regex('g')`://(?=${USER_AND_PASSWORD})(?<value>[^:]+)`,
  },
  {
    type: 'URL',
    score: 0.9,
    needs: LINK,
    pattern: regex('g')`://${USER_AND_PASSWORD}(?<value>[\w[][^\s"'<>]{0,500}[\w/])`,
  },
  {
    type: 'PASSWORD',
    score: 0.8,
    needs: /-u/,
    pattern: regex('g')`\s${anyOf('-u --user')} ["']?[\w.@-]{1,64}:(?<value>[^\s"']{3,128})`,
    accept: isNoVariable,
  },
  {
    type: 'PASSWORD',
    score: 0.8,
    needs: /s your /,
    pattern: regex('g')`\b\d{4,8}(?= [ai]s your (?:[\w-]{1,20} ){0,3}(?:code|OTP|PIN|passcode)\b)`,
  },
  // Variables whose names run their words together, or cut them short.
  inShell('PASSWORD', /=/, '(?:[A-Z]PASSW(?:OR)?D|[a-z]passw(?:or)?d|_PASS|_PWD|SSHPASS)='),
  inShell('SECRET', /=/, '(?:[A-Z_](?:SECRET|TOKEN)|[A-Z]API_?KEY)='),
  inShell(
    'PASSWORD',
    / -[pa]/,
    String.raw`\b(?:(?:mysql|mariadb).{0,200}? -p|sshpass -p ?|(?:docker login|mongo(?:sh|dump|restore)).{0,200}? -p |redis-cli.{0,200}? -a )`,
  ),
];

/** Long strings that change between capitals, lower case and digits as often as random ones do. */
export const RANDOM_STRING_RULE: PatternRule = {
  type: 'SECRET',
  score: 0.5,
  needs: DIGIT,
  pattern: regex('g')`(?<!${KEY_CHARACTER})${KEY_CHARACTER}{28,}={0,2}`,
  accept: (value) =>
    [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value)) &&
    (value.match(/[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) > 0.48 * value.length,
};
