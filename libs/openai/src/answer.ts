import { restorerOf, type Restorer } from '@blotter/tokens';
import { isObject, listOf, mapValues, type JsonObject } from './json';

/** The fields of a delta whose pieces a client joins. Any other string comes whole. */
const JOINED = new Set(
  'content refusal reasoning reasoning_content thinking summary text transcript arguments input'.split(' '),
);
/** These return with the chat's history and are then sent unchanged, so a value in one would reach the provider. */
const SENT_BACK = new Set('id name type role format signature thought_signature data tool_call_id'.split(' '));
const OPENS_JSON = /^\s*(?:```json|\{|\[\s*[{"])/;
const OPENING_CHARS = 40;

/** Builds a delta that holds a value at one place. */
type Wrap = (value: unknown) => unknown;

interface Field {
  restorer: Restorer;
  wrap: Wrap;
  /** Of its largest event, which what it holds may keep in memory. */
  chars: number;
}

/** Puts a request's values back into its answer, which comes whole or in chunks. */
export class AnswerRestorer {
  /** For each unfinished choice: its fields, by their paths. */
  private readonly choices = new Map<unknown, Map<string, Field>>();
  private envelope: JsonObject = {};
  /** The most that the unfinished choices keep in memory. */
  heldChars = 0;

  constructor(private readonly tokens: ReadonlyMap<string, string>) {}

  /** The body of a whole answer or of an error, JSON or not. */
  body(text: string): string {
    const value = this.tokens.size > 0 ? parsed(text) : undefined;
    return value === undefined ? this.string(text, '') : JSON.stringify(this.whole(value, ''));
  }

  /** The data of the events that take the place of one. */
  event(data: string): string[] {
    if (this.tokens.size === 0) return [data];
    const chunk = parsed(data);
    if (!isObject(chunk) || !Array.isArray(chunk.choices))
      return data.startsWith('[DONE]') ? [...this.end(), data] : [this.body(data)];
    const { id, object, created, model } = chunk;
    this.envelope = { id, object, created, model };
    const before: string[] = [];
    const restored = mapValues(chunk, (value, key) =>
      key === 'choices'
        ? listOf(value).map((choice) => this.choice(choice, before, data.length))
        : this.whole(value, key),
    );
    return [...before, JSON.stringify(restored)];
  }

  /** Events with what is still held back. */
  end(): string[] {
    return [...this.choices.keys()].flatMap((index) => this.finish(index));
  }

  private choice(choice: unknown, before: string[], eventChars: number): unknown {
    if (!isObject(choice)) return choice;
    const { index, finish_reason: isLast } = choice;
    const fields = this.choices.get(index) ?? new Map<string, Field>();

    const restore = (value: unknown, key: string, path: string, wrap: Wrap): unknown => {
      if (isObject(value))
        return mapValues(value, (member, name) =>
          restore(member, name, `${path}/${name}`, (inner) => wrap({ ...placeOf(value), [name]: inner })),
        );
      if (Array.isArray(value))
        return value.map((item, at) =>
          restore(item, '', `${path}/${(isObject(item) ? (item.index as number) : undefined) ?? at}`, (inner) =>
            wrap([inner]),
          ),
        );
      if (typeof value !== 'string' || !JOINED.has(key)) return this.whole(value, key);
      if (!fields.has(path)) fields.set(path, { restorer: this.restorerFor(key), wrap, chars: 0 });
      const field = fields.get(path)!;
      this.heldChars += Math.max(0, eventChars - field.chars);
      field.chars = Math.max(field.chars, eventChars);
      return field.restorer.push(value) + (isLast ? field.restorer.end() : '');
    };

    const restored = mapValues(choice, (value, key) =>
      key === 'delta' ? restore(value, key, '', (delta) => delta) : this.whole(value, key),
    );
    if (fields.size === 0) return restored;
    this.choices.set(index, fields);
    if (isLast) before.push(...this.finish(index));
    return restored;
  }

  private finish(index: unknown): string[] {
    const fields = [...this.choices.get(index)!.values()];
    this.choices.delete(index);
    return fields.flatMap(({ restorer, wrap, chars }) => {
      this.heldChars -= chars;
      const rest = restorer.end();
      return rest
        ? JSON.stringify({ ...this.envelope, choices: [{ index, delta: wrap(rest), finish_reason: null }] })
        : [];
    });
  }

  private whole(value: unknown, key: string): unknown {
    if (typeof value === 'string') return this.string(value, key);
    if (Array.isArray(value)) return value.map((item) => this.whole(item, key));
    return isObject(value) ? mapValues(value, (member, name) => this.whole(member, name)) : value;
  }

  private string(text: string, key: string): string {
    if (SENT_BACK.has(key) || !text.includes('_')) return text;
    const restorer = this.restorerFor(key);
    return restorer.push(text) + restorer.end();
  }

  /** In a tool's arguments, and in a text that opens as JSON, a value is escaped so that the JSON stays valid. */
  private restorerFor(key: string): Restorer {
    let opening = '';
    const restorer = restorerOf((token) => {
      const value = this.tokens.get(token);
      return value && (key === 'arguments' || OPENS_JSON.test(opening)) ? JSON.stringify(value).slice(1, -1) : value;
    });
    return {
      push(piece) {
        opening += piece.slice(0, OPENING_CHARS - opening.length);
        return restorer.push(piece);
      },
      end: () => restorer.end(),
    };
  }
}

/** What tells an item of a delta's list from the others. */
const placeOf = ({ index, type }: JsonObject) => ({ index, type });

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
