import { listed } from '../language/languages';

const BLANKS = new Set(listed('blanks'));
/** `********`, `<password>`, `{{ token }}`, `YOUR_API_KEY`. */
const STAND_IN = /^(?:[*•x-]+|<.*>|\{[{%].*|\{\w*\}|\[\w*\]|%[sd]|your[_-][\w-]*|[\w-]*[_-]here)$/i;
/** `$OTHER`, `$db_pass`, `$(cat …)` or `%TOKEN%`, but not a password such as `$ecret123`. */
const VARIABLE =
  /^(?:\$(?:[A-Z]+|[A-Za-z]+(?:_[A-Za-z\d]+)+|pass(?:word)?|pwd?|user|secret|token|env:\w+|\d|[({_].*)|%[A-Z_]+%|#\{.*)$/;

/** Whether a value only stands where a real one would. */
export const isPlaceholder = (value: string): boolean =>
  BLANKS.has(value.toLowerCase()) || STAND_IN.test(value) || VARIABLE.test(value);
