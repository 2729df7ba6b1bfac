import { Message, SendMessageRequest, Task } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type Client,
} from '@a2a-js/sdk/client';
import type { Egress } from '@blotter/egress';
import { messageOf } from '@blotter/errors';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentFetch, LastingFault, PassingFault, type Agent } from './agent-fetch';

const CARD_PATH = '.well-known/agent-card.json';
const RETRY_DELAYS_MS = [250, 1000, 2000, 4000, 8000, 15_000, 30_000];
const LONGEST_WAIT_MS = 60_000;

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
  contextId?: string;
  parts?: WirePart[];
}

export interface WireTask {
  id: string;
  contextId?: string;
  status: { state: string; timestamp?: string; message?: WireMessage };
  artifacts?: { name?: string; description?: string; parts?: WirePart[] }[];
}

class NoCard extends LastingFault {}

type MayRetry = (error: unknown) => boolean;
const ifPassing: MayRetry = (error) => error instanceof PassingFault;
/** Reading again does no harm, and the work that a false alarm would throw away may have taken hours. */
const unlessLasting: MayRetry = (error) => !(error instanceof LastingFault) && !isNamed(error, /TaskNotFound/);
const isNamed = (error: unknown, name: RegExp) => error instanceof Error && name.test(error.name);

/** An environment's downstream agent, through the official client and the outbound guard. */
export class Downstream {
  private client?: Client;
  private readonly fetch: typeof fetch;

  constructor(
    egress: Egress,
    readonly agent: Agent,
    private readonly signal?: AbortSignal,
  ) {
    this.fetch = agentFetch(egress, agent);
  }

  /** Safe to repeat, where the agent knows a message by its id. */
  async send(message: WireMessage & { taskId?: string }): Promise<{ task: WireTask } | { message: WireMessage }> {
    const request = SendMessageRequest.fromJSON({
      message: { ...message, role: 'ROLE_USER' },
      configuration: { returnImmediately: true, historyLength: 0 },
    });
    const reply = await this.call((client) => client.sendMessage(request));
    return 'status' in reply
      ? { task: Task.toJSON(reply) as WireTask }
      : { message: Message.toJSON(reply) as WireMessage };
  }

  async get(id: string, mayRetry = unlessLasting): Promise<WireTask> {
    return Task.toJSON(
      await this.call((client) => client.getTask({ tenant: '', id, historyLength: 0 }), mayRetry),
    ) as WireTask;
  }

  async cancel(id: string): Promise<void> {
    await this.call((client) => client.cancelTask({ tenant: '', id, metadata: undefined })).catch((error: Error) => {
      if (!isNamed(error.cause, /Task(NotCancelable|NotFound)/)) throw error;
    });
  }

  private async call<T>(work: (client: Client) => Promise<T>, mayRetry = ifPassing): Promise<T> {
    for (let tries = 0; ; tries++) {
      const delay = RETRY_DELAYS_MS[tries];
      try {
        return await work((this.client ??= await this.connect()));
      } catch (cause) {
        if (!mayRetry(cause) || delay === undefined)
          throw new Error(`The downstream agent could not be used: ${messageOf(cause)}`, { cause });
        const asked = cause instanceof PassingFault ? Math.min(cause.retryAfterMs, LONGEST_WAIT_MS) : 0;
        await sleep(Math.max(delay, asked), undefined, { signal: this.signal });
      }
    }
  }

  /** The URL may be the card's, or that of the agent or of its endpoint. */
  private async connect(): Promise<Client> {
    const options = { fetchImpl: this.fetch, legacyCompat: { enabled: true } };
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
    const cardResolver = new DefaultAgentCardResolver({ ...options, fetchImpl: this.fetchCard });
    const factory = new ClientFactory({ transports, cardResolver });
    const { url } = this.agent;
    if (new URL(url).pathname.endsWith('.json')) return factory.createFromUrl(url, '');
    return factory.createFromUrl(url.replace(/\/?$/, '/'), CARD_PATH).catch((error: unknown) => {
      // The host's root may be another agent, which must not get the message just because this one is ailing.
      if (!(error instanceof NoCard)) throw error;
      return factory.createFromUrl(url, `/${CARD_PATH}`);
    });
  }

  private readonly fetchCard: typeof fetch = async (input, init) => {
    const response = await this.fetch(input, init);
    if (response.ok) return response;
    const Fault = [404, 405].includes(response.status) ? NoCard : response.status >= 500 ? PassingFault : LastingFault;
    throw new Fault(`its card answered with HTTP ${response.status}`);
  };
}
