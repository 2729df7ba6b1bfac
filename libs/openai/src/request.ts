// Says which of a request's fields stay as they are. Whatever is not named here is content, and is redacted.
import { cannotInspect } from './files';
import { isObject, type JsonObject } from './json';

export type Kind = 'chat' | 'embeddings';

export type Piece =
  /** `mayEcho`: the model wrote it, or a tool that the model called, so it may hold values that were restored. */
  | { text: string; mayEcho?: boolean }
  | { data: unknown }
  /** Stands for a person, whatever it looks like. */
  | { identity: string };

type Visit = (piece: Piece) => unknown;
type Rule = (value: unknown, visit: Visit) => unknown;

const isEncodedFile = (value: unknown): boolean =>
  typeof value === 'string'
    ? /^data:[^,]{0,200};base64,/i.test(value) || (value.length > 4096 && !/[^\w+/=\r\n-]/.test(value))
    : typeof value === 'object' && value !== null && Object.values(value).some(isEncodedFile);

const content: Rule = (value, visit) => {
  if (typeof value === 'string') return value && visit({ text: value });
  if (isEncodedFile(value))
    throw cannotInspect('A file in a field that Blotter does not know', 'Send it as a part of type image_url or file');
  return value === null || typeof value === 'boolean' ? value : visit({ data: value });
};

const keptIf =
  (test: (value: unknown) => boolean): Rule =>
  (value, visit) =>
    test(value) ? value : content(value, visit);

const id = keptIf((value) => typeof value === 'string');
const word = keptIf((value) => typeof value === 'string' && /^[a-z][a-z\d_]{0,31}$/.test(value));
const number = keptIf((value) => typeof value === 'number');
const schema = keptIf(isObject);
const identity: Rule = (value, visit) =>
  value && (typeof value === 'string' || typeof value === 'number')
    ? visit({ identity: String(value) })
    : content(value, visit);

const list =
  (item: Rule): Rule =>
  (value, visit) =>
    Array.isArray(value) ? value.map((each) => item(each, visit)) : content(value, visit);

/** The members that have no rule are read as one piece of data, so that their keys count as labels. */
const object =
  (rules: Record<string, Rule>, otherwise = content): Rule =>
  (value, visit) => {
    if (!isObject(value)) return otherwise(value, visit);
    const members = Object.entries(value);
    const known = members.filter(([key]) => Object.hasOwn(rules, key));
    const rest = members.filter(([key]) => !Object.hasOwn(rules, key));
    const ruled = Object.fromEntries(known.map(([key, member]) => [key, rules[key]!(member, visit)]));
    if (rest.length === 0) return ruled;
    const others = content(Object.fromEntries(rest), visit);
    return isObject(others) ? { ...ruled, ...others } : ruled;
  };

const all = (rule: Rule, names: string) => Object.fromEntries(names.split(' ').map((name) => [name, rule]));

/** Providers take only letters, digits, `_` and `-` in a name. A token is known without its brackets too. */
const asName =
  (rule: Rule): Rule =>
  (value, visit) => {
    const name = rule(value, visit);
    return typeof name === 'string' && name !== value ? name.replace(/[[\]]/g, '').replace(/[^\w-]/g, '_') : name;
  };

const TEXT_PART = { type: word, text: content, refusal: content };
// `takeFiles` has left only a number in these.
const FILE_PARTS: Record<string, Rule> = {
  image_url: object({ type: word, image_url: object({ url: id, detail: word }) }),
  file: object({ type: word, file: object({ file_data: id }) }),
};
const part: Rule = (value, visit) => {
  const type = isObject(value) ? String(value.type) : '';
  return (Object.hasOwn(FILE_PARTS, type) ? FILE_PARTS[type]! : object(TEXT_PART))(value, visit);
};

const call = object({ name: id, arguments: content, input: content });
// Providers sign or encrypt their reasoning, and want that back untouched.
const signed = object({ google: object({ thought_signature: id }) });
const reasoning = object({
  type: word,
  index: number,
  ...all(id, 'id format signature data'),
  ...all(content, 'text summary thinking'),
});
const MESSAGE = {
  role: word,
  content: list(part),
  ...all(content, 'refusal reasoning reasoning_content'),
  ...all(list(reasoning), 'reasoning_details thinking_blocks'),
  tool_calls: list(object({ id, type: word, index: number, function: call, custom: call, extra_content: signed })),
  tool_call_id: id,
  function_call: call,
  audio: object({ id }),
  extra_content: signed,
};

const echoing =
  (rule: Rule): Rule =>
  (value, visit) =>
    rule(value, (piece) => visit('text' in piece ? { ...piece, mayEcho: true } : piece));

const labelled: Rule = (name, visit) => (content({ name }, visit) as JsonObject).name;
const ofAgent = object({ ...MESSAGE, name: asName(labelled) });
const ofTool = echoing(object({ ...MESSAGE, name: id }));
const ofUser = object({ ...MESSAGE, name: asName(identity) });
const BY_ROLE = new Map<unknown, Rule>([
  ['system', ofAgent],
  ['developer', ofAgent],
  ['assistant', echoing(ofAgent)],
  ['tool', ofTool],
  ['function', ofTool],
]);
const message: Rule = (value, visit) => (BY_ROLE.get(isObject(value) && value.role) ?? ofUser)(value, visit);

const definition = object({ name: id, description: content, parameters: schema, schema, format: schema });
const tool = object({ type: word, function: definition, custom: definition });

const COMMON = { model: id, user: identity };
const REQUESTS: Record<Kind, Rule> = {
  chat: object({
    ...COMMON,
    messages: list(message),
    tools: list(tool),
    functions: list(definition),
    tool_choice: object(
      {
        type: word,
        function: definition,
        custom: definition,
        allowed_tools: object({ mode: word, tools: list(tool) }),
      },
      word,
    ),
    function_call: object({ name: id }, word),
    response_format: object({ type: word, json_schema: definition, schema }),
    prediction: object({ type: word, content: list(object(TEXT_PART)) }),
    audio: object({ format: word, voice: object({ id }, word) }),
    modalities: list(word),
    stop: list(content),
    stop_token_ids: list(number),
    safety_identifier: identity,
    logit_bias: keptIf(
      (value) =>
        isObject(value) &&
        Object.entries(value).every(([key, bias]) => /^\d{1,7}$/.test(key) && typeof bias === 'number'),
    ),
    ...all(word, 'reasoning_effort service_tier verbosity'),
    ...all(number, 'max_tokens max_completion_tokens n seed temperature top_p top_logprobs'),
    ...all(number, 'frequency_penalty presence_penalty'),
    ...all(content, 'stream store logprobs parallel_tool_calls'),
  }),
  embeddings: object({ ...COMMON, input: list(content), encoding_format: word, dimensions: number }),
};

/** All the content of a request whose files have been taken out. */
export function piecesOf(kind: Kind, request: JsonObject): Piece[] {
  const pieces: Piece[] = [];
  REQUESTS[kind](request, (piece) => {
    pieces.push(piece);
    return {};
  });
  return pieces;
}

/** The request with these values in the places of its pieces. */
export function withPieces(kind: Kind, request: JsonObject, values: unknown[]): JsonObject {
  let next = 0;
  return REQUESTS[kind](request, () => values[next++]) as JsonObject;
}
