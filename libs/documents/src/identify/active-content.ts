import { DocumentError } from '../document-error.js';

const EXTENSIONS =
  /^(?:exe|dll|com|scr|msi|app|apk|jar|so|dylib|wasm|lnk|reg|[sx]?html?|mht|mhtml|hta|svgz?|[mc]?js|jsx|jse|tsx?|sh|bash|zsh|ksh|command|bat|cmd|psm?1|vb[se]?|ws[fh]|py|rb|pl|php|aspx?|jsp|applescript)$/;
const MEDIA_TYPES =
  /html|svg|(?:java|ecma|type|vb|shell)script|x-(?:sh|bat|python|perl|ruby|php|httpd-php|msdownload|msdos-program|msi|executable|elf|dosexec)\b|portable-executable|java-archive|wasm/;

const PROLOG = /^(?:\s+|<\?xml[^>]*>|<!--[^]*?-->)*/;
const PAGE = /^<(?:!doctype\s+(?:html|svg)|(?:\w+:)?(?:html|svg)|script|iframe)[\s>/]/i;
const PAGE_FRAGMENT = /^<(?:head|body|meta|title|style|link|div|span|form|table|h1|p|a|img)[\s>]/i;
const SCRIPT_IN_XML =
  /xmlns(?::\w+)?=["']http:\/\/www\.w3\.org\/(?:1999\/xhtml|2000\/svg)["'][^]*<(?:\w+:)?script[\s>]/;
const COMMENTS = /^(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/;
const CMDLET =
  /(?:Invoke-(?:WebRequest|RestMethod|Expression|Command)|Set-(?:ExecutionPolicy|StrictMode)|Write-(?:Host|Output)) /;
/** These also read as English, which they are if plain words follow, with no parameter or pipe on the line. */
const WORDLIKE_CMDLET =
  /(?:Set-(?:Location|Content|Item)|Get-(?:ChildItem|Content|Item|Process|Service)|New-(?:Item|Object)|Remove-Item|Start-Process) (?:(?!- |[A-Za-z]+[,:]? +(?:- )?\w)|.*(?: -[A-Za-z]|\|))/;
/** Any verb and noun, with a parameter's value or with a variable that no plain word follows. */
const ANY_CMDLET =
  /(?:Invoke|Set|Get|New|Write|Remove|Start)-[A-Z]\w+ +(?:-[A-Z]\w+ +[-$"']|\$[A-Za-z]\w*\b(?![,.:]? +(?:- )?[A-Za-z]))/;
/** Brackets that hold a plural's ending, or plain words after which a sentence goes on, make no call. */
const CALL = /(?:alert|eval|fetch|require|setTimeout)\((?!e?s\)|[\w -]+\)(?: *:|,? +(?:- )?\w+(?![\w(=]|\.\w| =)))/;
/** Each needs more than a word that a sentence may begin with. */
const SCRIPT = new RegExp(
  `^(?:${[
    CMDLET,
    WORDLIKE_CMDLET,
    ANY_CMDLET,
    CALL,
    /#!\s*\/|<\?php|@echo off/,
    /["']use strict["']|(?:const|let|var) +(?:[\w$]+|[{[][^=\n]*) *= *\S.*(?:[;{([]|\w\(.*\))\s*(?:\n|$)/,
    /[(!]?(?:async +)?function\b[ *]*[\w$]* *\([^)]*\) *\{|\((?:async *)?\(\) *=>/,
    /import +["'][\w@./:-]+["'];|import +(?:[\w$]+|\* as [\w$]+|(?:[\w$]+, *)?\{[^}]*\}) from ["'][a-z@.][\w@./:-]*["']/,
    /export +(?:default +(?:function|class|[{[]|[\w$]+;)|const [\w$]+ *=|function [\w$]+\(|class [\w$]+ *(?:\{|extends))/,
    /(?:console|document|window|module)\.[\w.]+ *[(=]/,
    /import [a-z_.]+(?:, [a-z_.]+)*\r?\n\s*(?:import |from |def |class |#|[\w.]+(?:\(| *=))|from [a-z_.]+ import \w+(?:, \w+)*\r?\n|def \w+\(.*\):/,
  ]
    .map((pattern) => pattern.source)
    .join('|')})`,
);

export function forbidden(what: string): DocumentError {
  return new DocumentError(
    'forbidden',
    `Unsupported file type: ${what}. Executables, HTML, JavaScript, SVG and scripts are not accepted.`,
  );
}

export function refuseActiveLabels(extension: string, mediaType: string): void {
  if (EXTENSIONS.test(extension)) throw forbidden(`its name ends in .${extension}`);
  if (MEDIA_TYPES.test(mediaType)) throw forbidden('its declared type is that of a program or web page');
}

/** Markdown and XML may begin with tags that would make any other text a web page. */
export function isPage(head: string, format: string): boolean {
  const markup = head.replace(PROLOG, '');
  const mayHoldTags = ['markdown', 'xml', 'dita'].includes(format);
  return (
    PAGE.test(markup) ||
    (mayHoldTags ? markup.startsWith('<') && SCRIPT_IN_XML.test(markup) : PAGE_FRAGMENT.test(markup))
  );
}

export function refuseActiveText(head: string, format: string): void {
  if (isPage(head, format)) throw forbidden('its content is HTML or SVG');
  if (SCRIPT.test(head.replace(COMMENTS, ''))) throw forbidden('its content is a script');
}

/** A drawing would be read as a page, which keeps no drawings. */
export function refuseSvg(head: string): void {
  if (/^<(?:!doctype\s+|\w+:)?svg[\s>]/i.test(head.replace(PROLOG, ''))) throw forbidden('its content is SVG');
}
