import { isPlaceholder } from '../labels/placeholders';
import { anyOf, sticky, type Shape } from './shape';

/** In a link. A colon before a port does not begin a password. */
export const USER_AND_PASSWORD = String.raw`[^\s:/]{0,64}:(?!\d+/)[^\s"]{1,128}@`;
const SCHEME = '(?:https?)?://';
const AT_LINK = /^(?:http|:)$/;

/** A word of a shell command, with or without quotes. */
const SHELL_WORD = String.raw`["']?(?<value>(?<=")[^"\n]{3,200}(?=")|(?<=')[^'\n]{3,200}(?=')|[^\s"'<\x60-][^\s"'\x60;&]{2,500})`;
const KEY_PREFIX =
  anyOf(`gh[pousr]_ github_pat_ glpat- xox[a-z]- xapp- AIza ya29\\. npm_ hf_ pypi- whsec_ shp[a-z]{2}_ dop_v1_
  [srp]k_(?:live|test)_ sk- SG\\.`);

const isReal = (value: string) => !isPlaceholder(value);

const password = (name: string, at: RegExp, pattern: RegExp): Shape => ({
  name,
  type: 'PASSWORD',
  score: 0.9,
  at,
  pattern,
  accept: isReal,
});

export const SECRET_SHAPES: Shape[] = [
  {
    name: 'private key',
    type: 'SECRET',
    score: 0.99,
    at: /^-$/,
    // A key that was cut short has no end line.
    pattern: sticky()`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----
      (?:(?:[^-]|-(?!----)){0,20000}-----END [A-Z ]{0,32}-----|(?:\s{0,9}[\w+/=]{16,200}){0,400})`,
  },
  {
    name: 'key with a known prefix',
    type: 'SECRET',
    score: 0.95,
    at: /^(?:A[KS]IA|AIza|eyJ|(?:gh.|github|glpat|xox.|xapp|ya29|npm|hf|pypi|whsec|shp..|dop|[srp]k|SG)$)/,
    pattern: sticky()`(?<!_)(?:A[KS]IA[A-Z\d]{16}\b|${KEY_PREFIX}(?=[\w-]{0,40}[A-Z\d])[\w-]{16,}(?:\.[\w-]{16,})?|
      (?<!-)eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+){0,3})`,
  },
  {
    name: 'authorization header',
    type: 'SECRET',
    score: 0.9,
    at: /^(?:[Bb]earer|Basic|Token)$/,
    pattern: sticky()`\w+ (?<value>[\w+/=~-]{8,}(?:\.[\w+/=~-]+){0,4})`,
    accept: (value) => /\d|=$|[a-z][A-Z].{0,2}[a-z][A-Z]/.test(value),
  },
  {
    name: 'password hash',
    type: 'PASSWORD',
    score: 0.9,
    at: /^\$$/,
    pattern: sticky()`\$(?:[156y]|2[aby]|apr1|argon2\w{1,2}|scrypt|pbkdf2[\w-]{0,8})\$[\w$./+=,-]{16,200}[\w./=]`,
  },
  // The parts of `scheme://user:password@host`. A password may hold an at sign.
  password('password in a link', AT_LINK, sticky()`${SCHEME}(?=${USER_AND_PASSWORD})[^:]*:(?<value>[^\s"]{1,128})@`),
  {
    name: 'user in a link',
    type: 'USERNAME',
    score: 0.9,
    at: AT_LINK,
    pattern: sticky()`${SCHEME}(?=${USER_AND_PASSWORD})(?<value>[^:]+)`,
    accept: isReal,
  },
  {
    name: 'link after credentials',
    type: 'URL',
    score: 0.9,
    at: AT_LINK,
    pattern: sticky()`${SCHEME}${USER_AND_PASSWORD}(?<value>[\w[][^\s"'<>]{0,500}[\w/])`,
  },
  password(
    "password in curl's option",
    /^(?:u|user)$/,
    sticky()`(?<= --?)\w+ ["']?[\w.@-]{1,64}:(?<value>[^\s"']{3,128})`,
  ),
  {
    name: "user in curl's option",
    type: 'USERNAME',
    score: 0.8,
    at: /^(?:u|user)$/,
    pattern: sticky()`(?<= --?)\w+ ["']?(?<value>[A-Za-z][\w.@-]{1,63}):[^\s"']{3}`,
  },
  password("password in a client's option", /^(?:mysql\w*|mariadb)$/, sticky()`.{0,200}? -p${SHELL_WORD}`),
  password(
    "password after a client's option",
    /^(?:sshpass|docker|mongo\w*|redis)$/,
    sticky()`(?:sshpass -p ?|(?:docker login|mongo).{0,200}? -p |redis-cli.{0,200}? -a )${SHELL_WORD}`,
  ),
];

/** Long strings that change between capitals, lower case and digits as often as random ones do. */
export const RANDOM_STRING: Shape = {
  name: 'random string',
  type: 'SECRET',
  score: 0.5,
  at: /^(?=.*(?:\d.*[A-Za-z]|[A-Za-z].*\d|[a-z][A-Z].*[a-z][A-Z]))/,
  pattern: sticky()`(?<=(?<![\w+/-])(?<before>[\w+/-]{0,24}))[\w+/-]{4,}={0,2}`,
  accept: (value) =>
    value.length >= 28 &&
    [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value)) &&
    value.match(/[a-z]+|[A-Z]+|\d+/g)!.length > 0.48 * value.length,
};
