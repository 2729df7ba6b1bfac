import { Field, Optional, OptionalId, OptionalText, OptionalTexts } from '@blotter/a2a';
import { invalid } from '@blotter/errors';
import { checkRegex, PolicyError, type Policy } from '@blotter/policy';
import {
  ArrayMaxSize,
  Equals,
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsString,
  Length,
  Max,
  MaxLength,
  Min,
} from 'class-validator';
import { supportedEntities } from './entities';
import { checkLength, readAll } from './read';

const LANGUAGES = ['en', 'de', 'es', 'fr', 'it', 'nl', 'pl', 'pt', 'ru', 'ja', 'zh'];
const MAX_BATCH = 1000;
const MAX_PATTERNS = 50;
const MAX_TERMS = 10_000;
const MAX_WORDS = 100;

/** Python's `re` flags. It reads text as Unicode with or without the last. */
const FLAGS = { i: 2, m: 8, s: 16, '': 32 };
const DEFAULT_FLAGS = FLAGS.i | FLAGS.m | FLAGS.s;

const Score = [Min(0), Max(1)];
const Terms = (most: number, chars = 1000) => Optional(IsArray(), ArrayMaxSize(most), MaxLength(chars, { each: true }));
const Words = () => Terms(MAX_WORDS, 100);

export class Pattern {
  @OptionalText() name?: string;
  @Field(Length(1, 1000)) regex!: string;
  @Field(...Score) score!: number;
}

export class Recognizer {
  @OptionalText() name?: string;
  @OptionalText() version?: string;
  @OptionalText() supported_language?: string;
  @Field(Length(1, 200)) supported_entity!: string;
  @Optional(IsArray(), ArrayMaxSize(MAX_PATTERNS)) patterns?: Pattern[];
  @Terms(MAX_TERMS) deny_list?: string[];
  @Optional(...Score) deny_list_score?: number;
  @Words() context?: string[];
}

export class AnalyzeRequest {
  @Field(IsString({ each: true, message: 'text must be a string or a list of strings' })) text!: string | string[];
  @Field(IsString()) language!: string;
  @OptionalTexts() entities?: string[];
  @Optional(...Score) score_threshold?: number;
  @Terms(MAX_TERMS) allow_list?: string[];
  @Optional(IsIn(['exact', 'regex'])) allow_list_match?: 'exact' | 'regex';
  @Optional(IsInt(), Min(0)) regex_flags?: number;
  @Optional(IsArray(), ArrayMaxSize(MAX_PATTERNS)) ad_hoc_recognizers?: Recognizer[];
  @Words() context?: string[];
  @Optional(IsBoolean()) return_decision_process?: boolean;
  @OptionalId() correlation_id?: string;
  @Optional(Equals(false)) trace?: false;
}

export const textsOf = ({ text }: AnalyzeRequest): string[] => [text].flat();

export function checkLanguage(language: string): void {
  if (!LANGUAGES.includes(language)) throw invalid(`language must be one of ${LANGUAGES.join(', ')}.`);
}

/** In RE2's syntax. As in Presidio, a request's `regex_flags` are for its allow list alone. */
export function withFlags(regex: string, flags = DEFAULT_FLAGS): string {
  const letters = Object.entries(FLAGS).map(([letter, bit]) => (flags & bit ? letter : ''));
  return letters.join('') ? `(?${letters.join('')})${regex}` : regex;
}

export function readAnalyze(body: unknown, maxTextChars: number, policy?: Policy): AnalyzeRequest {
  const request = readAll(AnalyzeRequest, body);
  checkLanguage(request.language);
  if (textsOf(request).length > MAX_BATCH) throw invalid(`text has more than ${MAX_BATCH} items. Split the batch.`);
  for (const text of textsOf(request)) checkLength(text, maxTextChars);
  if (Object.values(FLAGS).reduce((rest, bit) => rest & ~bit, request.regex_flags ?? 0))
    throw invalid('regex_flags may combine IGNORECASE (2), MULTILINE (8), DOTALL (16) and UNICODE (32).');

  const recognizers = (request.ad_hoc_recognizers ?? []).map((each, index) =>
    readRecognizer(each, `ad_hoc_recognizers[${index}]`),
  );
  const allowed = request.allow_list_match === 'regex' ? (request.allow_list ?? []) : [];
  const regexes = [
    ...recognizers.flatMap(({ patterns = [] }, number) =>
      patterns.map(
        ({ regex }, index) => [withFlags(regex), `ad_hoc_recognizers[${number}].patterns[${index}].regex`] as const,
      ),
    ),
    ...allowed.flatMap((regex, index) =>
      regex ? [[withFlags(regex, request.regex_flags), `allow_list[${index}]`] as const] : [],
    ),
  ];
  if (regexes.length > MAX_PATTERNS)
    throw invalid(`The request has more than ${MAX_PATTERNS} regular expressions. Join some.`);
  try {
    for (const [regex, path] of regexes) checkRegex(regex, path);
  } catch (error) {
    throw error instanceof PolicyError ? invalid(`${error.message}.`) : error;
  }

  const known = new Set([...supportedEntities(policy), ...recognizers.map((each) => each.supported_entity)]);
  const unknown = request.entities?.find((type) => !known.has(type));
  if (unknown !== undefined)
    throw invalid(
      `entities lists ${unknown.slice(0, 40)}, which is not supported. GET /presidio/supportedentities lists those that are.`,
    );
  return {
    ...request,
    entities: request.entities?.length ? [...new Set(request.entities)] : undefined,
    ad_hoc_recognizers: recognizers,
  };
}

function readRecognizer(value: unknown, path: string): Recognizer {
  const recognizer = readAll(Recognizer, value, path);
  const patterns = recognizer.patterns?.map((each, index) => readAll(Pattern, each, `${path}.patterns[${index}]`));
  if (!patterns?.length && !recognizer.deny_list?.length) throw invalid(`${path} needs patterns or a deny_list.`);
  return { ...recognizer, patterns };
}
