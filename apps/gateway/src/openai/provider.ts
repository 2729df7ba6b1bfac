import { Budget, FREE_BYTES, pace, type Release } from '@blotter/async';
import { Settings } from '@blotter/config';
import { Egress, EgressError, type Reply } from '@blotter/egress';
import { BlotterError } from '@blotter/errors';
import type { Service } from '@blotter/identity';
import { AnswerRestorer } from '@blotter/openai';
import { Injectable } from '@nestjs/common';
import { createParser } from 'eventsource-parser';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Visitor } from '../access/memory';
import { publicError } from '../http/errors';
import { STREAM_HEADERS, write } from '../http/response';
import { openAiError } from './errors';

const ADMISSION_MS = 1000;
// A call holds its tokens until the answer ends, so a large request counts as several.
const BYTES_PER_CALL = 256 * 1024;
const MAX_EVENT_CHARS = 4 * 1024 * 1024;
const PASSED_HEADERS = /^(?:content-type|retry-after(?:-ms)?|x-should-retry|x-request-id|x-ratelimit-.+)$/;
// The answer is another's, and is served from the console's origin.
const INERT = { 'content-security-policy': 'sandbox', 'x-content-type-options': 'nosniff' };

export interface Exchange {
  caller: Visitor;
  llm: Service;
  /** Under the provider's base URL. */
  path: string;
  response: ServerResponse;
  closed: AbortSignal;
}

export interface Outgoing {
  /** Emptied as it is sent, so that a call which waits does not hold it. */
  body: Buffer[];
  restorer: AnswerRestorer;
  /** Otherwise only an error can hold tokens. */
  restoresAnswer: boolean;
}

/** Calls an environment's provider, and passes its answer on. No header or query of the caller's goes there. */
@Injectable()
export class Provider {
  private readonly calls: Budget;

  constructor(
    private readonly egress: Egress,
    private readonly settings: Settings,
  ) {
    this.calls = new Budget(settings.maxLlmCalls, Math.ceil((2 * settings.maxLlmCalls) / 3));
  }

  /** A slow provider keeps its calls open, and must leave some for other organizations. */
  admit({ caller }: Exchange, requestBytes: number): Promise<Release> {
    const weight = 1 + Math.floor(requestBytes / BYTES_PER_CALL);
    return this.calls.take(caller.organizationId, weight, AbortSignal.timeout(ADMISSION_MS)).catch(() => {
      throw new BlotterError('rate-limited', 'This gateway has too many calls open at providers. Retry in a moment.');
    });
  }

  /** It throws only before it calls `takeOver`, from when the response is its own. */
  async call(exchange: Exchange, outgoing: Outgoing | undefined, takeOver: () => void): Promise<void> {
    const { caller, response, closed } = exchange;
    const { restorer = new AnswerRestorer(new Map()), restoresAnswer = false } = outgoing ?? {};
    const reply = await this.ask(exchange, outgoing?.body);
    const { status } = reply;
    if (status >= 300 && status < 400)
      throw new EgressError(`it redirects with HTTP ${status}. Give its final URL as llm.url`);
    const passed = Object.entries(reply.headers).filter(([name]) => PASSED_HEADERS.test(name));
    const headers: OutgoingHttpHeaders = { ...Object.fromEntries(passed), ...INERT };
    const isStream = status < 300 && /^text\/event-stream/i.test(String(headers['content-type']));

    let body: AsyncIterable<string | Buffer> | string[] = reply.body;
    if (isStream) body = this.events(exchange, reply, restorer);
    else if (status >= 400) body = [withoutToken(restorer.body(await this.readAll(caller, reply)), exchange.llm)];
    else if (restoresAnswer) body = [restorer.body(await this.readAll(caller, reply))];

    takeOver();
    response.writeHead(status, isStream ? { ...headers, ...STREAM_HEADERS } : headers);
    if (isStream) response.flushHeaders();
    try {
      for await (const chunk of body) await write(response, chunk, closed);
      response.end();
    } catch {
      // Half an answer must not look like a whole one.
      response.destroy();
    }
  }

  private async ask({ caller, llm, path, closed }: Exchange, body?: Buffer[]): Promise<Reply> {
    const url = new URL(llm.url);
    url.pathname = `${url.pathname.replace(/\/$/, '')}/${path}`;
    const headers = {
      ...(llm.token && { authorization: `Bearer ${llm.token}` }),
      ...(body && { 'content-type': 'application/json', 'content-length': String(body[0]!.length) }),
    };
    const onSent = () => caller.room.empty();
    return this.egress.exchange(url.href, {
      headers,
      body,
      onSent,
      idleSeconds: this.settings.llmIdleSeconds,
      signal: closed,
    });
  }

  private async readAll({ room }: Visitor, { body, headers }: Reply): Promise<string> {
    const { maxBodyBytes } = this.settings;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of body) {
      if (size <= FREE_BYTES && size + chunk.length > FREE_BYTES)
        await room.take(Number(headers['content-length']) || maxBodyBytes);
      if ((size += chunk.length) > maxBodyBytes)
        throw new EgressError(`its answer is larger than ${maxBodyBytes} bytes`, 'too-large');
      chunks.push(chunk);
    }
    await pace(size);
    return Buffer.concat(chunks).toString();
  }

  private async *events(
    { caller, llm, closed }: Exchange,
    { body }: Reply,
    restorer: AnswerRestorer,
  ): AsyncGenerator<string> {
    const frame = (data: string) => `data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
    const ready: string[] = [];
    let [unparsed, lent] = [0, FREE_BYTES];
    const parser = createParser({
      maxBufferSize: MAX_EVENT_CHARS,
      onComment: () => ready.push(': keep-alive\n\n'),
      onEvent({ event, data }) {
        unparsed = 0;
        const name = event ? `event: ${event}\n` : '';
        const safe = data.includes('"error"') ? withoutToken(data, llm) : data;
        for (const each of restorer.event(safe)) ready.push(name + frame(each));
      },
      onError({ type }) {
        if (type === 'max-buffer-size-exceeded')
          throw new EgressError(`it sent an event of more than ${MAX_EVENT_CHARS} characters`, 'too-large');
      },
    });
    const decoder = new TextDecoder();
    try {
      for await (const chunk of body) {
        await caller.confirm();
        unparsed = Math.min(unparsed + chunk.length, MAX_EVENT_CHARS);
        parser.feed(decoder.decode(chunk, { stream: true }));
        if (ready.length > 0) yield ready.splice(0).join('');
        if (restorer.heldChars > this.settings.maxBodyBytes)
          throw new EgressError('it has too many unfinished choices and fields', 'too-large');
        // The provider decides how much a stream holds, so that counts against its organization's memory.
        const held = unparsed + restorer.heldChars;
        if (held > lent) await caller.room.take((lent = 2 * held));
        else if (held <= FREE_BYTES && lent > FREE_BYTES) await caller.room.take((lent = FREE_BYTES));
      }
      // Some servers end their last event with the connection.
      parser.feed('\n\n');
      yield [...ready, ...restorer.end().map(frame)].join('');
    } catch (error) {
      if (closed.aborted) return;
      yield (
        ready.join('') +
        frame(JSON.stringify(openAiError(error instanceof EgressError ? error : publicError(error)).body))
      );
    }
  }
}

/** Some providers quote the key that they refuse. A short one is a local server's dummy, and may be an everyday word. */
const withoutToken = (text: string, { token = '' }: Service): string =>
  token.length >= 12 ? text.replaceAll(token, '[llm.token]') : text;
