import { Settings, VERSION } from '@blotter/config';
import { codeOf } from '@blotter/errors';
import { Injectable } from '@nestjs/common';
import type { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { decoded, undecodable } from './content-encoding';
import { retryAfterMs } from './retry-after';
import { EgressError, EgressRules } from './rules';

const REDIRECTS = [301, 302, 303, 307, 308];
const USER_AGENT = { 'user-agent': `Blotter/${VERSION}` };

export interface Download {
  bytes: Buffer;
  mediaType?: string;
}

export interface ExchangeOptions {
  headers: Record<string, string>;
  /** Makes it a POST. The list is emptied as it is sent, and then `onSent` is called. */
  body?: Buffer[];
  onSent?: () => void;
  /** How long the answer may stay silent. */
  idleSeconds: number;
  /** Must abort in the end, which frees the connection of a body that was not read. */
  signal: AbortSignal;
}

export interface Reply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: AsyncIterable<Buffer>;
}

/** The one way out to the network. */
@Injectable()
export class Egress {
  readonly rules: EgressRules;
  private agent?: Promise<Dispatcher>;

  constructor(private readonly settings: Settings) {
    this.rules = new EgressRules(settings);
  }

  /** Gives the status of the answer. A redirect is not followed, so credentials reach no other host. */
  async post(address: string, headers: Record<string, string>, body: string, timeoutMs: number): Promise<number> {
    const url = this.rules.checkUrl(address, 'service');
    const response = await this.request(url, { method: 'POST', headers, body, signal: AbortSignal.timeout(timeoutMs) });
    await response.body.dump();
    return response.statusCode;
  }

  /** `fetch` for a client library, under the same rules and it follows no redirect. */
  readonly fetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const url = this.rules.checkUrl(input instanceof Request ? input.url : String(input), 'service');
    const [{ fetch }, dispatcher] = await Promise.all([import('undici'), this.dispatcher()]);
    return await fetch(url, {
      ...(init as object),
      dispatcher,
      redirect: init?.redirect === 'manual' ? 'manual' : 'error',
    });
  };

  /** Calls a service whose answer is read as it comes. A redirect is not followed. */
  async exchange(address: string, options: ExchangeOptions): Promise<Reply> {
    const { headers, body, onSent, idleSeconds, signal } = options;
    const { fetchIdleSeconds } = this.settings;
    const idleMs = Math.round(idleSeconds * 1000);
    const explain = (error: unknown) => this.explain(error, idleSeconds);
    const stalled = new AbortController();
    const giveUp = () =>
      stalled.abort(new EgressError(`it did not take the request in ${fetchIdleSeconds} seconds`, 'passing'));
    const patience = body && setTimeout(giveUp, fetchIdleSeconds * 1000);

    function* sending(chunks: Buffer[]): Generator<Buffer> {
      while (chunks.length > 0) yield chunks.shift()!;
      clearTimeout(patience);
      onSent?.();
    }
    async function* receiving(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      try {
        yield* chunks;
      } catch (error) {
        throw explain(error);
      }
    }

    try {
      const response = await this.request(this.rules.checkUrl(address, 'service'), {
        method: body ? 'POST' : 'GET',
        headers,
        // undici takes any iterable, though its types do not say so.
        body: body && (sending(body) as unknown as Readable),
        headersTimeout: idleMs,
        bodyTimeout: idleMs,
        signal: AbortSignal.any([signal, stalled.signal]),
      });
      const chunks = decoded(response.body, response.headers['content-encoding']).on('error', () => undefined);
      return { status: response.statusCode, headers: response.headers, body: receiving(chunks) };
    } catch (error) {
      throw explain(error);
    } finally {
      clearTimeout(patience);
    }
  }

  /** Fetches a file, and breaks off as soon as it is too large or stalls. */
  async download(address: string, signal: AbortSignal): Promise<Download> {
    const { fetchIdleSeconds, fetchSeconds, maxRedirects } = this.settings;
    const idleMs = Math.round(fetchIdleSeconds * 1000);
    const deadline = AbortSignal.timeout(Math.round(fetchSeconds * 1000));
    const options = {
      method: 'GET',
      headersTimeout: idleMs,
      bodyTimeout: idleMs,
      signal: AbortSignal.any([signal, deadline]),
    };
    try {
      for (let redirects = 0; redirects <= maxRedirects; redirects++) {
        const url = this.rules.checkUrl(address, 'file');
        const response = await this.request(url, options);
        const { location } = response.headers;
        if (!REDIRECTS.includes(response.statusCode) || typeof location !== 'string')
          return await this.receive(response);
        await response.body.dump();
        address = URL.parse(location, url.href)?.href ?? '';
      }
      throw new EgressError(`it redirects more than ${maxRedirects} times`, 'lasting');
    } catch (error) {
      signal.throwIfAborted();
      throw deadline.aborted
        ? new EgressError(`it took more than ${fetchSeconds} seconds`, 'lasting')
        : this.explain(error);
    }
  }

  private async receive({ statusCode, headers, body }: Dispatcher.ResponseData): Promise<Download> {
    const { maxFileBytes } = this.settings;
    const tooLarge = () => new EgressError(`it is larger than ${maxFileBytes} bytes`, 'too-large');
    try {
      if (statusCode !== 200) {
        const passing = statusCode >= 500 || statusCode === 408 || statusCode === 429;
        throw new EgressError(
          `its server answered with HTTP ${statusCode}`,
          passing ? 'passing' : 'lasting',
          retryAfterMs(headers['retry-after']),
        );
      }
      if (Number(headers['content-length']) > maxFileBytes) throw tooLarge();
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of decoded(body, headers['content-encoding']) as AsyncIterable<Buffer>) {
        if ((size += chunk.length) > maxFileBytes) throw tooLarge();
        chunks.push(chunk);
      }
      return { bytes: Buffer.concat(chunks, size), mediaType: [headers['content-type']].flat()[0] };
    } finally {
      body.on('error', () => undefined).destroy();
    }
  }

  private explain(error: unknown, idleSeconds = this.settings.fetchIdleSeconds): EgressError {
    if (error instanceof EgressError) return error;
    const code = codeOf(error) ?? 'unknown error';
    if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(code)) {
      return new EgressError(`nothing arrived for ${idleSeconds} seconds`, 'lasting');
    }
    if (/CERT|SSL|TLS|SIGNATURE/.test(code))
      return new EgressError(`its server's TLS is not trusted (${code})`, 'lasting');
    if (code === 'ENOTFOUND') return new EgressError('its host name is not known', 'lasting');
    return undecodable(code) ?? new EgressError(`the connection failed (${code})`, 'passing');
  }

  private async request(url: URL, options: Omit<Dispatcher.RequestOptions, 'path'>): Promise<Dispatcher.ResponseData> {
    const headers = { ...USER_AGENT, ...(options.headers as Record<string, string>) };
    return (await this.dispatcher()).request({
      ...options,
      headers,
      origin: url.origin,
      path: url.pathname + url.search,
    });
  }

  // An app that only checks URLs never loads an HTTP client.
  private dispatcher(): Promise<Dispatcher> {
    return (this.agent ??= import('./guarded-agent.js').then(({ guardedAgent }) => guardedAgent(this.rules)));
  }
}
