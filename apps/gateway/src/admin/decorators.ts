import { Settings } from '@blotter/config';
import { readInput, type Shape } from '@blotter/identity';
import {
  createParamDecorator,
  Injectable,
  SetMetadata,
  type ExecutionContext,
  type PipeTransform,
} from '@nestjs/common';
import { jsonBody, type CallerRequest, type Request } from '../http/request';

export const DESCRIPTION = Symbol('description');
export const INPUT = Symbol('input');

export interface Description {
  summary: string;
  gives?: Shape;
  /** The query's parameters, each with what it does. */
  query?: Record<string, string>;
}

/** Adds to what the OpenAPI description learns from a route by itself. */
export const Describe = (summary: string, gives?: Shape, query?: Description['query']) =>
  SetMetadata(DESCRIPTION, { summary, gives, query } satisfies Description);

const requestOf = (context: ExecutionContext) => context.switchToHttp().getRequest<CallerRequest>();

export const Who = createParamDecorator((_: unknown, context) => requestOf(context).user);

@Injectable()
class InputPipe implements PipeTransform {
  constructor(private readonly settings: Settings) {}

  transform({ shape, request }: { shape: Shape; request: Request }): object {
    return readInput(shape, (request.body as Buffer | undefined)?.length ? jsonBody(request, this.settings) : {});
  }
}

const WithRequest = createParamDecorator(({ shape }: { shape: Shape }, context) => ({
  shape,
  request: requestOf(context),
}));

/** The body, checked against the shape that the OpenAPI description shows for it. */
export const Input =
  (shape: Shape): ParameterDecorator =>
  (target, method, index) => {
    Reflect.defineMetadata(INPUT, shape, target, method!);
    WithRequest({ shape }, InputPipe)(target, method, index);
  };
