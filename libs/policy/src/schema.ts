import {
  ArrayMaxSize,
  IsBoolean,
  IsIn,
  IsObject,
  Length,
  Matches,
  Max,
  Min,
  ValidateIf,
  validateSync,
} from 'class-validator';
import { ACTIONS, PRESETS, type FieldRule, type Policy } from './policy';

const MAX_TERMS = 10_000;
export const MAX_TERM_LENGTH = 200;
const MAX_PATTERNS = 50;
const MAX_REGEX_LENGTH = 1000;

/** Unlike `IsOptional`, this refuses null. */
const Optional = () => ValidateIf((_, value) => value !== undefined);

const IsTerms = (): PropertyDecorator => (target, key) => {
  const message = `must be a list of at most ${MAX_TERMS} strings, each of 1 to ${MAX_TERM_LENGTH} characters, not blank`;
  ArrayMaxSize(MAX_TERMS, { message })(target, key);
  Length(1, MAX_TERM_LENGTH, { each: true, message })(target, key);
  Matches(/\S/, { each: true, message })(target, key);
};

const IsOneOf = (choices: readonly string[]) => IsIn(choices, { message: `must be one of ${choices.join(', ')}` });

const IsTypeName = () =>
  Matches(/^[A-Z][A-Z0-9_]{0,39}$/, { message: 'must be up to 40 capitals, digits or _, such as EMPLOYEE_ID' });

const fraction = { message: 'must be a number from 0 to 1' };

// Every field starts as undefined, so that an instance's keys are the keys allowed.
export class PolicySchema implements Policy {
  @Optional()
  @IsOneOf(PRESETS)
  preset: Policy['preset'] = undefined;

  @Optional()
  @IsOneOf(ACTIONS)
  action: Policy['action'] = undefined;

  @Optional()
  @IsObject({ message: 'must be an object such as {"PERSON": "mask"}' })
  entities: Policy['entities'] = undefined;

  @Optional()
  @IsObject({ message: 'must be an object such as {"sku": "keep"}' })
  fields: Policy['fields'] = undefined;

  @Optional()
  @Length(1, MAX_TERM_LENGTH, { message: 'must be the name of a field, such as patient_id' })
  subject: Policy['subject'] = undefined;

  @Optional()
  @IsTerms()
  keepPeople: Policy['keepPeople'] = undefined;

  @Optional()
  @IsTerms()
  never: Policy['never'] = undefined;

  @Optional()
  @IsTerms()
  always: Policy['always'] = undefined;

  @Optional()
  @ArrayMaxSize(MAX_PATTERNS, { message: `must be a list of at most ${MAX_PATTERNS} {type, regex} objects` })
  patterns: Policy['patterns'] = undefined;

  @Optional()
  @Min(0, fraction)
  @Max(1, fraction)
  threshold: Policy['threshold'] = undefined;

  @Optional()
  @IsIn(['context', 'environment'], { message: 'must be context or environment' })
  consistency: Policy['consistency'] = undefined;

  @Optional()
  @IsBoolean({ message: 'must be true or false' })
  review: Policy['review'] = undefined;

  @Optional()
  @IsIn(['refuse', 'allow'], { message: 'must be refuse or allow' })
  unreadable: Policy['unreadable'] = undefined;

  @Optional()
  @IsIn(['redact', 'remove'], { message: 'must be redact or remove' })
  pictures: Policy['pictures'] = undefined;

  @Optional()
  @IsBoolean({ message: 'must be true or false' })
  rasterize: Policy['rasterize'] = undefined;
}

export class FieldRuleSchema implements FieldRule {
  @Optional()
  @IsTypeName()
  type: FieldRule['type'] = undefined;

  @Optional()
  @IsOneOf(ACTIONS)
  action: FieldRule['action'] = undefined;
}

export class PatternSchema {
  @IsTypeName()
  type?: string = undefined;

  @Length(1, MAX_REGEX_LENGTH, { message: `must be a string of 1 to ${MAX_REGEX_LENGTH} characters` })
  regex?: string = undefined;
}

export function validationFault(schema: object): { key: string; cure: string } | undefined {
  const [error] = validateSync(schema);
  return error && { key: error.property, cure: Object.values(error.constraints ?? {})[0] ?? 'is not valid' };
}
