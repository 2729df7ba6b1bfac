import { setOf } from '../core/patterns.js';
import { DocumentError } from '../document-error.js';

const EXTENSIONS = setOf(`exe dll com scr msi app apk jar so dylib wasm lnk reg
  htm html shtm shtml xhtm xhtml mht mhtml hta svg svgz js mjs cjs jsx jse ts tsx
  sh bash zsh ksh command bat cmd ps1 psm1 vb vbs vbe wsf wsh py rb pl php asp aspx jsp applescript`);
const MEDIA_TYPES = [
  /html|svg|wasm|portable-executable|java-archive/,
  /(?:java|ecma|type|vb|shell)script/,
  /x-(?:sh|bat|python|perl|ruby|php|httpd-php)\b/,
  /x-(?:msdownload|msdos-program|msi|executable|elf|dosexec)\b/,
];

const PROLOG = /^(?:\s+|<\?xml[^>]*>|<!--[^]*?-->)*/;
const PAGE = /^<(?:!doctype\s+(?:html|svg)|(?:\w+:)?(?:html|svg)|script|iframe)[\s>/]/i;
const PAGE_FRAGMENT = /^<(?:head|body|meta|title|style|link|div|span|form|table|h1|p|a|img)[\s>]/i;
const WEB_NAMESPACE = /xmlns(?::\w+)?=["']http:\/\/www\.w3\.org\/(?:1999\/xhtml|2000\/svg)["']/;
const SCRIPT_TAG = /<(?:\w+:)?script[\s>]/;
const COMMENTS = /^(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/;

const CMDLETS = setOf(`Invoke-WebRequest Invoke-RestMethod Invoke-Expression Invoke-Command Set-ExecutionPolicy
  Set-StrictMode Write-Host Write-Output`);
/** These also read as English, which they are if plain words follow, with no parameter or pipe on the line. */
const WORDLIKE_CMDLETS = setOf(`Set-Location Set-Content Set-Item Get-ChildItem Get-Content Get-Item Get-Process
  Get-Service New-Item New-Object Remove-Item Start-Process`);
const PLAIN_WORDS = /^(?:- |[A-Za-z]+[,:]? +(?:- )?\w)/;
const PARAMETER_OR_PIPE = /^.*(?: -[A-Za-z]|\|)/;
const VERB_AND_NOUN = /^(?:Invoke|Set|Get|New|Write|Remove|Start)-[A-Z]\w+$/;
const PARAMETER_WITH_VALUE = /^ *-[A-Z]\w+ +[-$"']/;
/** One that no plain word follows. */
const VARIABLE = /^ *\$[A-Za-z]\w*\b(?![,.:]? +(?:- )?[A-Za-z])/;

const CALL = /^(?:alert|eval|fetch|require|setTimeout)\(/;
/** Brackets that hold a plural's ending, or plain words after which a sentence goes on, make no call. */
const BRACKETS_IN_PROSE = [/^\w+\(e?s\)/, /^\w+\([\w -]+\)(?: *:|,? +(?:- )?\w+(?![\w(=]|\.\w| =))/];

/** Each needs more than a word that a sentence may begin with. */
const FIRST_STATEMENTS = [
  /^(?:#!\s*\/|<\?php|@echo off)/,
  // JavaScript
  /^["']use strict["']/,
  /^(?:const|let|var) +(?:[\w$]+|[{[][^=\n]*) *= *\S.*(?:[;{([]|\w\(.*\))\s*(?:\n|$)/,
  /^[(!]?(?:async +)?function\b[ *]*[\w$]* *\([^)]*\) *\{/,
  /^\((?:async *)?\(\) *=>/,
  /^import +["'][\w@./:-]+["'];/,
  /^import +(?:\* as )?[\w$]+ from ["'][a-z@.][\w@./:-]*["']/,
  /^import +(?:[\w$]+, *)?\{[^}]*\} from ["'][a-z@.][\w@./:-]*["']/,
  /^export +default +(?:function|class|[{[]|[\w$]+;)/,
  /^export +(?:const [\w$]+ *=|function [\w$]+\(|class [\w$]+ *(?:\{|extends))/,
  /^(?:console|document|window|module)\.[\w.]+ *[(=]/,
  // Python
  /^import [a-z_.]+(?:, [a-z_.]+)*\r?\n\s*(?:import |from |def |class |#|[\w.]+(?:\(| *=))/,
  /^from [a-z_.]+ import \w+(?:, \w+)*\r?\n/,
  /^def \w+\(.*\):/,
];

const matchesAny = (patterns: readonly RegExp[], text: string) => patterns.some((pattern) => pattern.test(text));

function isPowerShell(text: string): boolean {
  const [, command = '', rest = ''] = /^(\S+) (.*)/.exec(text) ?? [];
  if (CMDLETS.has(command)) return true;
  if (WORDLIKE_CMDLETS.has(command) && (!PLAIN_WORDS.test(rest) || PARAMETER_OR_PIPE.test(rest))) return true;
  return VERB_AND_NOUN.test(command) && matchesAny([PARAMETER_WITH_VALUE, VARIABLE], rest);
}

function isScript(text: string): boolean {
  const isCall = CALL.test(text) && !matchesAny(BRACKETS_IN_PROSE, text);
  return isCall || isPowerShell(text) || matchesAny(FIRST_STATEMENTS, text);
}

export function forbidden(what: string): DocumentError {
  return new DocumentError(
    'forbidden',
    `Unsupported file type: ${what}. Executables, HTML, JavaScript, SVG and scripts are not accepted.`,
  );
}

export function refuseActiveLabels(extension: string, mediaType: string): void {
  if (EXTENSIONS.has(extension)) throw forbidden(`its name ends in .${extension}`);
  if (matchesAny(MEDIA_TYPES, mediaType)) throw forbidden('its declared type is that of a program or web page');
}

/** Markdown and XML may begin with tags that would make any other text a web page. */
export function isPage(head: string, format: string): boolean {
  const markup = head.replace(PROLOG, '');
  const mayHoldTags = ['markdown', 'xml', 'dita'].includes(format);
  return (
    PAGE.test(markup) ||
    (mayHoldTags
      ? markup.startsWith('<') && WEB_NAMESPACE.test(markup) && SCRIPT_TAG.test(markup)
      : PAGE_FRAGMENT.test(markup))
  );
}

export function refuseActiveText(head: string, format: string): void {
  if (isPage(head, format)) throw forbidden('its content is HTML or SVG');
  if (isScript(head.replace(COMMENTS, ''))) throw forbidden('its content is a script');
}

/** A drawing would be read as a page, which keeps no drawings. */
export function refuseSvg(head: string): void {
  if (/^<(?:!doctype\s+|\w+:)?svg[\s>]/i.test(head.replace(PROLOG, ''))) throw forbidden('its content is SVG');
}
