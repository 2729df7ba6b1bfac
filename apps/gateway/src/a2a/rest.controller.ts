import { endpointsOf, negotiate, restError, type Endpoint, type Operation } from '@blotter/a2a';
import { Settings } from '@blotter/config';
import { BlotterError, invalid } from '@blotter/errors';
import { All, Controller, Req, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { CallerGuard } from '../access/caller.guard';
import { forgetBody } from '../http/large-bodies';
import { first, jsonBody, requestedVersion, type CallerRequest } from '../http/request';
import { sendEvents } from '../http/sse';
import { Operations } from './operations';

const WEBHOOKS = 'tasks/{taskId}/pushNotificationConfigs';

// A table of our own, since a router reads the colon in `message:send` as a parameter.
const ROUTES = (
  [
    ['POST message:send', 'send'],
    ['POST message:stream', 'stream'],
    ['GET tasks', 'list'],
    ['POST tasks/{id}:cancel', 'cancel'],
    // The specification's prose says POST, and its proto file GET.
    ['POST tasks/{id}:subscribe', 'subscribe'],
    ['GET tasks/{id}:subscribe', 'subscribe'],
    ['GET tasks/{id}', 'get'],
    [`POST ${WEBHOOKS}`, 'setWebhook'],
    [`GET ${WEBHOOKS}`, 'listWebhooks'],
    [`GET ${WEBHOOKS}/{id}`, 'getWebhook'],
    [`DELETE ${WEBHOOKS}/{id}`, 'deleteWebhook'],
    ['GET extendedAgentCard', 'extendedCard'],
  ] satisfies [string, Operation][]
).map(([route, operation]) => {
  const pattern = route
    .replace(' ', ' /a2a/v1/(?:(?<tenant>[0-9a-f-]{36})/)?')
    .replace(/\{([a-z]\w*)\}/g, '(?<$1>[^/]+)');
  return { pattern: new RegExp(`^${pattern}/?$`), operation };
});

@Controller('a2a/v1')
@UseGuards(CallerGuard)
export class RestController {
  private readonly endpoint: Endpoint;

  constructor(
    private readonly operations: Operations,
    private readonly settings: Settings,
  ) {
    this.endpoint = endpointsOf(settings).standard;
  }

  @All('*')
  async answer(@Req() request: CallerRequest, @Res() reply: FastifyReply): Promise<void> {
    const { endpoint } = this;
    if (!endpoint.versions.includes('1.0'))
      throw new BlotterError('not-found', 'REST is switched off on this server. Use JSON-RPC 0.3 at /a2a.');
    const dialect = negotiate(requestedVersion(request) ?? '1.0', ['1.0']);
    const { operation, fields } = routeOf(request);
    const lastEventId = first(request.headers['last-event-id']);
    const result = await this.operations.run(operation, {
      caller: request.user,
      endpoint,
      dialect,
      params: this.paramsOf(request, fields),
      lastEventId,
      forgetBody: () => forgetBody(request),
    });
    if ('body' in result) void reply.type(responseType(request)).send(JSON.stringify(result.body));
    else void sendEvents(reply, result.stream, { item: (body) => body, error: (error) => restError(error).body });
  }

  private paramsOf(request: CallerRequest, pathFields: object): object {
    const body = (request.body as Buffer | undefined)?.length ? jsonBody(request, this.settings) : {};
    if (typeof body !== 'object' || body === null || Array.isArray(body))
      throw invalid('The body must be a JSON object.');
    return { ...queryFields(request), ...body, ...pathFields };
  }
}

function routeOf({ method, url }: CallerRequest): { operation: Operation; fields: Record<string, string> } {
  const target = `${method} ${url.split('?')[0]}`;
  for (const { pattern, operation } of ROUTES) {
    const groups = pattern.exec(target)?.groups;
    if (!groups) continue;
    const fields = Object.entries<string | undefined>(groups).flatMap(([name, text]) =>
      text ? [[name, decodeURIComponent(text)] as const] : [],
    );
    return { operation, fields: Object.fromEntries(fields) };
  }
  throw new BlotterError('not-found', `No A2A operation answers ${method} at this path.`);
}

/** A query has only text. What reads as the number or flag that its field wants becomes one, and the rest is refused later. */
function queryFields({ query }: CallerRequest): object {
  const typed = (name: string, text = '') => {
    if (/^(page_?size|history_?length|status)$/i.test(name) && /^-?\d+$/.test(text)) return Number(text);
    return /^include_?artifacts$/i.test(name) && /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : text;
  };
  return Object.fromEntries(
    Object.entries(query).flatMap(([name, text]) => (first(text) ? [[name, typed(name, first(text))]] : [])),
  );
}

/** A2A's own media type, for a client that shows that it knows it. */
function responseType({ headers }: CallerRequest): string {
  return `${headers.accept} ${headers['content-type']}`.includes('a2a+json')
    ? 'application/a2a+json'
    : 'application/json';
}
