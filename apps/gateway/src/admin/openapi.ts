import { schemaOf, type Shape } from '@blotter/identity';
import { RequestMethod, type Type } from '@nestjs/common';
import { GUARDS_METADATA, HTTP_CODE_METADATA, METHOD_METADATA, PATH_METADATA } from '@nestjs/common/constants';
import { AdminGuard } from '../access/scope.guards';
import { CallerGuard } from '../access/caller.guard';
import { DESCRIPTION, INPUT, type Description } from './decorators';

const metadata = <T>(key: string | symbol, target: object) => Reflect.getMetadata(key, target) as T | undefined;

const json = (schema: object) => ({ 'application/json': { schema } });

const ERROR = {
  description: 'An error, whose message names the cause.',
  content: json({
    type: 'object',
    properties: {
      error: {
        type: 'object',
        properties: { code: { type: 'integer' }, status: { type: 'string' }, message: { type: 'string' } },
      },
    },
  }),
};

/** OpenAPI's `paths` for all that the controllers serve under /api, from the metadata that routes the requests. */
export function pathsOf(controllers: Type<object>[]): Record<string, Record<string, object>> {
  const paths: ReturnType<typeof pathsOf> = {};
  for (const controller of controllers) {
    const prototype = controller.prototype as Record<string, object>;
    for (const name of Object.getOwnPropertyNames(prototype)) {
      const handler: unknown = Object.getOwnPropertyDescriptor(prototype, name)?.value;
      if (typeof handler !== 'function') continue;
      const method = metadata<RequestMethod>(METHOD_METADATA, handler);
      if (method === undefined) continue;
      for (const path of routesOf(controller, handler).filter((route) => route.startsWith('/api/')))
        (paths[path] ??= {})[RequestMethod[method].toLowerCase()] = operationOf(controller, name, handler, path);
    }
  }
  return paths;
}

function routesOf(controller: object, handler: object): string[] {
  const piecesOf = (target: object) => [metadata<string | string[]>(PATH_METADATA, target) ?? ''].flat();
  return piecesOf(controller).flatMap((prefix) =>
    piecesOf(handler).map((rest) =>
      `/${`${prefix}/${rest}`.split('/').filter(Boolean).join('/')}`.replace(/:(\w+)/g, '{$1}'),
    ),
  );
}

function operationOf(controller: Type<object>, name: string, handler: object, path: string): object {
  const tag = controller.name.replace(/Controller$/, '');
  const { summary, gives, query = {} } = metadata<Description>(DESCRIPTION, handler) ?? {};
  const input = Reflect.getMetadata(INPUT, controller.prototype as object, name) as Shape | undefined;
  const guards = [controller, handler].flatMap((target) => metadata<unknown[]>(GUARDS_METADATA, target) ?? []);
  const isPost = metadata<RequestMethod>(METHOD_METADATA, handler) === RequestMethod.POST;
  const status = metadata<number>(HTTP_CODE_METADATA, handler) ?? (isPost ? 201 : 200);
  const schema = { type: 'string' };
  return {
    operationId: `${tag}_${name}`,
    tags: [tag],
    summary,
    description: guards.includes(AdminGuard) ? 'Needs the admin scope.' : undefined,
    security: guards.includes(CallerGuard) ? undefined : guards.length > 0 ? [{ session: [] }] : [],
    parameters: [
      ...[...path.matchAll(/\{(\w+)\}/g)].map((match) => ({ name: match[1], in: 'path', required: true, schema })),
      ...Object.entries(query).map(([key, description]) => ({ name: key, in: 'query', description, schema })),
    ],
    requestBody: input && { required: true, content: json(schemaOf(input)) },
    responses: { [status]: { description: 'Done.', content: gives && json(schemaOf(gives)) }, default: ERROR },
  };
}
