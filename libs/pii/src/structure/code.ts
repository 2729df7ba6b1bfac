// Tells source code from data. Literals and comments hold data, and keywords, identifiers and expressions do not.
import { TAGGER } from '../model/tagger';
import type { Span } from '../scanner-types';
import { splitIdentifier } from '../text/tokens';

const LONGEST_LINE = 400;
/** So many characters on either side show whether a line stands among code. */
const REACH = 300;

const KEYWORD =
  String.raw`(?:def|class|import|from \S+ import|return|raise|throw|yield|await|elif|else|except|catch|try|const|let|var|
  function|func|fn|pub|public|private|static|void|using|package|struct|typedef|#\s*(?:include|define|if|endif))`.replace(
    /\n\s*/g,
    '',
  );
/** A statement's keyword or end, a call, or an operator that prose and settings do without. */
const CODE_LINE = new RegExp(
  String.raw`^\s*${KEYWORD}\b(?:.*[\w)\]"'][(.:;{,)=]|\s+[\w.]+$|:?$)|(?:[)\]]|^\s.*\w);$|^\s*[})\]]+[,;]?$|[)\w] ?\{$|\):$|^\s+(?:if|for|while|with)\b.*:$|` +
    String.raw`^\s*(?:[\w.[\]]+ [-+|]?:?= )?(?:new )?[\w.]+\(|\b(?:self|this)\.\w| (?:===?|!==?|&&|:=|\+=) |\w->\w|` +
    String.raw`^\s+[\w.[\], ]+ [-+|]?= .*[-+*/([]|^\s*(?:SELECT|FROM|WHERE|(?:LEFT |INNER )?JOIN|ALTER|CREATE|GRANT|REVOKE) [\w*]`,
);
const LITERAL_OR_COMMENT =
  /"(?:\\.|[^"\\])*"?|(?<![\p{L}\d]{2})'(?:\\.|[^'\\])*'?|`[^`]*`?|(?:\/\/|\/\*|#(?!include|define|if|endif)|--\s|^\s*\*).*/gu;
const IDENTIFIERS = /^[$@&]?[A-Za-z_][\w$]*(?:(?:\.|->|::)[A-Za-z_][\w$]*)*/;
/** A member of one of these is looked up, and is not written out. */
const HOLDER =
  /^(?:self|this|var|local|env|os|process|config|conf|cfg|settings|secrets|options|opts|args|params|props|req|request|form|user|data)(?:\.|->)[A-Za-z_]/;

const MAY_BE_CODE = /^\s+[\w.@]+(?: ?[=:] ?[\w.]+)?[,;]?$|^\s*[\w.[\], ]{1,60} [-+|]?= |^\s*@[\w.]+$|\w\.\w+ = \w+\./;

const withoutLiterals = (line: string) =>
  line.replace(LITERAL_OR_COMMENT, (found) => (/^["'`]/.test(found) ? '""' : '')).trimEnd();
const isCodeLine = (line: string) => line.length <= LONGEST_LINE && CODE_LINE.test(withoutLiterals(line));

/** As `password`, `newUser` and `db_secret` are, and passwords that are worth the name are not. */
export function isMadeOfWords(name: string): boolean {
  if (/^\p{L}\p{Ll}*$/u.test(name)) return TAGGER.isOrdinary(name);
  return splitIdentifier(name)
    .split(/[ ._-]+/)
    .every((part) => /^\p{L}*$/u.test(part) && (part.length < 3 || TAGGER.isOrdinary(part)));
}

/** Whether a stretch is a part of a program's own words, and not of a literal, a comment or a setting. */
export function isInCode(text: string, { start, end }: Span): boolean {
  const around = text.slice(Math.max(0, start - REACH), end + REACH);
  if (!around.includes('\n') || !/[=;{]|\w\(/.test(around)) return false;
  const before = text.slice(Math.max(0, start - REACH), start).split('\n');
  const after = text.slice(end, end + REACH).split('\n');
  const column = before.at(-1)!.length;
  const line = before.pop()! + text.slice(start, end) + after.shift()!;
  // An assignment or an argument may be a setting or a word of prose, unless it stands among code.
  const needed = isCodeLine(line) ? 1 : MAY_BE_CODE.test(withoutLiterals(line)) ? 2 : 0;
  if (!needed || [...before.slice(-4), ...after.slice(0, 4)].filter(isCodeLine).length < needed) return false;
  for (const { 0: literal, index } of line.matchAll(LITERAL_OR_COMMENT)) {
    if (index < column + end - start && column < index + literal.length) return false;
  }
  return true;
}

/** Whether what stands where a value would is an expression or a variable. */
export function isExpression(text: string, span: Span): boolean {
  if (/["'`]/.test(text.charAt(span.start - 1))) return false;
  const value = text.slice(span.start, span.start + LONGEST_LINE);
  const name = IDENTIFIERS.exec(value)?.[0];
  if (!name) return /^[[({!]/.test(value) && isInCode(text, span);
  const isCalled =
    /^(?:\((?:[)"'\s]|\d+\)(?:[, ]|$)|[A-Za-z_][\w.]*[,)(=]|$)|\[["':])/.test(value.slice(name.length)) &&
    // `Tiger9(x)` may be a password, but `MD5('…')` is none.
    (!/\d/.test(name.slice(-1)) || /^\(["']/.test(value.slice(name.length)));
  // A command that makes the value, as PowerShell writes it.
  const takesArguments = /^[A-Z][A-Za-z]+-[A-Z][A-Za-z]+ ["'$-]/.test(value);
  return (
    isCalled ||
    takesArguments ||
    HOLDER.test(name) ||
    (/^[$@&]?\D+\d?$/.test(name) &&
      (isMadeOfWords(name.replace(/^[$@&]|\d$/g, '')) || /[a-z](?:[A-Z_.]|->)/.test(name) || name.length < 7) &&
      isInCode(text, { start: span.start, end: span.start + name.length }))
  );
}

/** Whether a word after an at sign has a line to itself, above a definition. */
export const isDecorator = (text: string, { start, end }: Span): boolean =>
  text[start] === '@' &&
  /^\n(?:\s*@.*\n){0,4}\s*(?:def|class|async|public|private|protected|static|export|fun)\b/.test(
    text.slice(end, end + REACH),
  );
