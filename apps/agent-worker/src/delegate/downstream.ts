import { Message, SendMessageRequest, Task } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type Client,
} from '@a2a-js/sdk/client';
import { EgressError, type Egress } from '@blotter/egress';
import { codeOf, messageOf } from '@blotter/errors';
import { setTimeout as sleep } from 'node:timers/promises';

const CARD_PATH = '.well-known/agent-card.json';
const CALL_TIMEOUT_MS = 300_000;
const RETRY_DELAYS_MS = [250, 1000, 2000, 4000, 8000, 15_000, 30_000];

// The JSON of A2A 1.0, as far as it is read here. The client speaks 0.3 to an agent that has nothing newer.

export interface WirePart {
  text?: string;
  data?: unknown;
  raw?: string;
  url?: string;
  filename?: string;
  mediaType?: string;
}

export interface WireMessage {
  messageId: string;
  parts?: WirePart[];
}

export interface WireTask {
  id: string;
  contextId?: string;
  status: { state: string; timestamp?: string; message?: WireMessage };
  artifacts?: { name?: string; description?: string; parts?: WirePart[] }[];
}

class PassingFault extends Error {}

/** An environment's downstream agent, through the official client and the outbound guard. */
export class Downstream {
  private client?: Client;

  constructor(
    private readonly egress: Egress,
    private readonly agent: { url: string; token?: string },
    private readonly signal?: AbortSignal,
  ) {}

  /** Safe to repeat, where the agent knows a message by its id. */
  async send(
    message: WireMessage & { taskId?: string; contextId?: string },
  ): Promise<{ task: WireTask } | { message: WireMessage }> {
    const request = SendMessageRequest.fromJSON({
      message: { ...message, role: 'ROLE_USER' },
      configuration: { returnImmediately: true, historyLength: 0 },
    });
    const reply = await this.call((client) => client.sendMessage(request));
    return 'status' in reply
      ? { task: Task.toJSON(reply) as WireTask }
      : { message: Message.toJSON(reply) as WireMessage };
  }

  async get(id: string): Promise<WireTask> {
    return Task.toJSON(await this.call((client) => client.getTask({ tenant: '', id, historyLength: 0 }))) as WireTask;
  }

  async cancel(id: string): Promise<void> {
    await this.call((client) => client.cancelTask({ tenant: '', id, metadata: undefined })).catch((error: Error) => {
      if (!/^Task(NotCancelable|NotFound)Error$/.test((error.cause as Error | undefined)?.name ?? '')) throw error;
    });
  }

  private async call<T>(work: (client: Client) => Promise<T>): Promise<T> {
    for (let tries = 0; ; tries++) {
      const delay = RETRY_DELAYS_MS[tries];
      try {
        return await work((this.client ??= await this.connect()));
      } catch (cause) {
        if (!(cause instanceof PassingFault) || delay === undefined)
          throw new Error(`The downstream agent could not be used: ${messageOf(cause)}`, { cause });
        await sleep(delay, undefined, { signal: this.signal });
      }
    }
  }

  /** The URL may be the card's, or that of the agent or of its endpoint. */
  private async connect(): Promise<Client> {
    const options = { fetchImpl: this.fetch, legacyCompat: { enabled: true } };
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
    const factory = new ClientFactory({ transports, cardResolver: new DefaultAgentCardResolver(options) });
    const { url } = this.agent;
    if (new URL(url).pathname.endsWith('.json')) return factory.createFromUrl(url, '');
    return factory.createFromUrl(url.replace(/\/?$/, '/'), CARD_PATH).catch((error: unknown) => {
      if (error instanceof PassingFault) throw error;
      return factory.createFromUrl(url, `/${CARD_PATH}`);
    });
  }

  private readonly fetch: typeof fetch = async (input, init) => {
    const headers = new Headers(init?.headers);
    // A card may point to another host, which does not get the credential.
    const isOwnHost = new URL(input instanceof Request ? input.url : input).origin === new URL(this.agent.url).origin;
    if (this.agent.token && isOwnHost) headers.set('authorization', `Bearer ${this.agent.token}`);
    const request = { ...init, headers: [...headers], signal: AbortSignal.timeout(CALL_TIMEOUT_MS) };
    const response = await this.egress.fetch(input, request).catch((error: Error) => {
      const cause = error.cause ?? error;
      throw cause instanceof EgressError
        ? cause
        : new PassingFault(`the connection failed (${codeOf(cause) ?? error.name})`);
    });
    if (![429, 502, 503, 504].includes(response.status)) return response;
    await response.body?.cancel();
    throw new PassingFault(`it answered with HTTP ${response.status}`);
  };
}
