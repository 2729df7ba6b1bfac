import { Field, Optional, OptionalText, read } from '@blotter/a2a';
import { invalid } from '@blotter/errors';
import {
  ArrayMaxSize,
  IsArray,
  IsBoolean,
  IsByteLength,
  IsIn,
  IsInt,
  IsNumber,
  IsObject,
  IsString,
  Length,
  Min,
} from 'class-validator';
import { checkLength, readAll } from './read';

const MAX_RESULTS = 100_000;
const MAX_NEW_CHARS = 8_000_000;

class Bare {
  @Field() type!: 'redact' | 'keep';
}

class Replace {
  @Field() type!: 'replace';
  @OptionalText() new_value?: string;
}

class Mask {
  @Field() type!: 'mask';
  @Field(Length(0, 1)) masking_char!: string;
  @Field(IsInt()) chars_to_mask!: number;
  @Optional(IsBoolean()) from_end?: boolean;
}

class Hash {
  @Field() type!: 'hash';
  @Optional(IsIn(['sha256', 'sha512'])) hash_type?: string;
  @Optional(IsByteLength(16, 1024, { message: 'salt must be a string of 16 to 1024 bytes' })) salt?: string;
}

export type Operator = Bare | Replace | Mask | Hash;

const SHAPES = new Map<unknown, new () => Operator>(
  Object.entries({ hash: Hash, keep: Bare, mask: Mask, redact: Bare, replace: Replace }),
);
export const OPERATORS = [...SHAPES.keys()] as string[];

/** In code points. */
export class Result {
  @Field(IsInt(), Min(0)) start!: number;
  @Field(IsInt(), Min(0)) end!: number;
  @Field(IsNumber()) score!: number;
  @Field(Length(1, 200)) entity_type!: string;
}

export class AnonymizeRequest {
  @Field(IsString()) text!: string;
  @Field(IsArray(), ArrayMaxSize(MAX_RESULTS)) analyzer_results!: Result[];
  /** By entity type, or `DEFAULT`. */
  @Optional(IsObject()) anonymizers?: Record<string, Operator>;
}

export function operatorFor({ anonymizers = {} }: AnonymizeRequest, type: string): Operator {
  return (Object.hasOwn(anonymizers, type) ? anonymizers[type] : anonymizers.DEFAULT) ?? { type: 'replace' };
}

export function readAnonymize(body: unknown, maxTextChars: number): AnonymizeRequest {
  const given = readAll(AnonymizeRequest, body);
  checkLength(given.text, maxTextChars);
  const { length } = [...given.text];
  const results = given.analyzer_results.map((each, index) => {
    // A result may also carry what the analyzer said about it.
    const result = read(Result, each, `analyzer_results[${index}]`);
    if (result.start <= result.end && result.end <= length) return result;
    throw invalid(
      `Invalid analyzer result, start: ${result.start} and end: ${result.end}, while text length is ${length}.`,
    );
  });
  const operators = Object.entries(given.anonymizers ?? {}).map(
    ([type, each]) => [type, readOperator(each, `anonymizers.${type.slice(0, 40)}`)] as const,
  );
  const request = { text: given.text, analyzer_results: results, anonymizers: Object.fromEntries(operators) };
  if (newChars(request) > MAX_NEW_CHARS)
    throw invalid(`The results and their replacements cover more than ${MAX_NEW_CHARS} characters. Split the text.`);
  return request;
}

function readOperator(value: unknown, path: string): Operator {
  const Shape = SHAPES.get((value as Partial<Operator> | null)?.type);
  if (!Shape) throw invalid(`${path}.type must be one of ${OPERATORS.join(', ')}.`);
  return readAll(Shape, value, path);
}

function newChars(request: AnonymizeRequest): number {
  return request.analyzer_results.reduce((sum, { entity_type: type, start, end }) => {
    const operator = operatorFor(request, type);
    return sum + end - start + (operator.type === 'replace' ? (operator.new_value ?? type).length : 0);
  }, 0);
}
