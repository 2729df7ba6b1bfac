import {
  endpointsOf,
  jsonRpcError,
  negotiate,
  V03,
  V1,
  type Dialect,
  type Endpoint,
  type Endpoints,
  type Operation,
} from '@blotter/a2a';
import { Settings } from '@blotter/config';
import { BlotterError } from '@blotter/errors';
import { Controller, Post, Req, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { CallerGuard } from '../access/caller.guard';
import { publicError, sendError } from '../http/errors';
import { forgetBody } from '../http/large-bodies';
import { first, jsonBody, requestedVersion, type CallerRequest } from '../http/request';
import { sendEvents } from '../http/sse';
import { Operations } from './operations';

interface Envelope {
  jsonrpc?: unknown;
  id?: unknown;
  method?: unknown;
  params?: unknown;
}

@Controller()
@UseGuards(CallerGuard)
export class JsonRpcController {
  private readonly endpoints: Endpoints;

  constructor(
    private readonly operations: Operations,
    private readonly settings: Settings,
  ) {
    this.endpoints = endpointsOf(settings);
  }

  @Post('a2a')
  standard(@Req() request: CallerRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.answer(this.endpoints.standard, request, reply);
  }

  @Post('rest/a2a')
  handoff(@Req() request: CallerRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.answer(this.endpoints.handoff, request, reply);
  }

  private async answer(endpoint: Endpoint, request: CallerRequest, reply: FastifyReply): Promise<void> {
    let id: unknown = null;
    try {
      const envelope = envelopeOf(jsonBody(request, this.settings));
      id = envelope.id ?? null;
      const dialect = negotiate(requestedVersion(request) ?? '0.3', endpoint.versions);
      const call = {
        caller: request.user,
        endpoint,
        dialect,
        params: envelope.params,
        lastEventId: first(request.headers['last-event-id']),
        forgetBody: () => {
          envelope.params = undefined;
          forgetBody(request);
        },
      };
      const result = await this.operations.run(operationOf(envelope, dialect), call);
      const item = (body: object | null) => ({ jsonrpc: '2.0', id, result: body });
      if ('body' in result) void reply.code(200).send(item(result.body));
      else void sendEvents(reply, result.stream, { item, error: (error) => jsonRpcError(error, id).body });
    } catch (error) {
      sendError(reply, jsonRpcError(publicError(error), id));
    }
  }
}

const malformed = (fault: string) => new BlotterError('malformed', `Invalid request: ${fault}.`);

function envelopeOf(body: unknown): Envelope {
  if (typeof body !== 'object' || body === null || Array.isArray(body))
    throw malformed('the body must be one JSON-RPC request object, not a batch');
  const { id } = body as Envelope;
  if (id != null && typeof id !== 'string' && typeof id !== 'number')
    throw malformed('id must be a string or a number');
  return body;
}

function operationOf({ jsonrpc, method }: Envelope, dialect: Dialect): Operation {
  if (jsonrpc !== '2.0') throw malformed('jsonrpc must be "2.0"');
  if (typeof method !== 'string') throw malformed('method must be a string');
  const operation = dialect.methods.get(method);
  if (operation) return operation;
  const other = [V1, V03].find(({ methods }) => methods.has(method));
  const cure = other
    ? `It belongs to A2A ${other.version}: send the header A2A-Version: ${other.version}`
    : `Use one of ${[...dialect.methods.keys()].join(', ')}`;
  throw new BlotterError('unknown-method', `Method not found. ${cure}.`);
}
