import { jsonRpcError, restError } from '@blotter/a2a';
import { BlotterError } from '@blotter/errors';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { openAiError } from '../openai/errors';
import { presidioError } from '../presidio/errors';
import { publicError, sendError } from './errors';

const CARD = 'The agent card is at /.well-known/agent-card.json.';

/** The first whose path fits. */
const BINDINGS = [
  { path: /^(\/rest)?\/a2a\/?(\?|$)/, form: jsonRpcError, directions: CARD },
  {
    path: /^\/openai\b/,
    form: openAiError,
    directions: 'Under /openai/v1 are chat/completions, embeddings and models.',
  },
  {
    path: /^\/presidio\b/,
    form: presidioError,
    directions: 'Under /presidio are analyze, anonymize and supportedentities.',
  },
  { path: /^/, form: restError, directions: CARD },
];

const bindingOf = ({ url }: FastifyRequest) => BINDINGS.find(({ path }) => path.test(url))!;

/** Gives every error the form of the binding that it happened on. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  catch(thrown: unknown, host: ArgumentsHost): void {
    const request = host.switchToHttp().getRequest<FastifyRequest>();
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const error = frameworkError(thrown, request) ?? publicError(thrown);
    if (reply.raw.headersSent) return void reply.raw.destroy();
    // Closing at once would reset the connection of a client that is still sending, before it reads the error.
    if (error.code === 'too-large' || error.code === 'rate-limited') reply.removeHeader('connection');
    sendError(reply, bindingOf(request).form(error));
  }
}

function frameworkError(thrown: unknown, request: FastifyRequest): BlotterError | undefined {
  if (thrown instanceof BlotterError) return undefined;
  const status =
    thrown instanceof HttpException ? thrown.getStatus() : (thrown as { statusCode?: number } | undefined)?.statusCode;
  if (status === undefined || status >= 500) return undefined;
  if (status === 404)
    return new BlotterError(
      'not-found',
      `Nothing answers ${request.method} at this path. ${bindingOf(request).directions}`,
    );
  if (status === 413) {
    return new BlotterError(
      'too-large',
      `The request body is larger than ${request.routeOptions.bodyLimit} bytes. Send large content as a file, by its URL.`,
    );
  }
  return new BlotterError('malformed', `The HTTP request is malformed: ${(thrown as Error).message}`);
}
