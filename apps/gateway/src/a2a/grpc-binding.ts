import * as a2a from '@a2a-js/sdk';
import { encodeGrpcStatusDetails, GRPC_STATUS_DETAILS_BIN } from '@a2a-js/sdk/errors/grpc';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { checkDepth, endpointsOf, errorForms, negotiate, V1 } from '@blotter/a2a';
import { within } from '@blotter/async';
import type { Settings } from '@blotter/config';
import { missingCredential, type Caller, type Credentials } from '@blotter/identity';
import {
  Metadata,
  Server,
  ServerCredentials,
  type MethodDefinition,
  type sendUnaryData,
  type ServerUnaryCall,
  type ServerWritableStream,
  type UntypedServiceImplementation,
} from '@grpc/grpc-js';
import { once } from 'node:events';
import { promisify } from 'node:util';
import type { Memory } from '../access/memory';
import type { Quotas } from '../access/quotas';
import { bearerToken } from '../access/strategies';
import { publicError } from '../http/errors';
import { EndingCall, GrpcIntake } from './grpc-intake';
import type { Operations, Result } from './operations';

type Codecs = [request: { toJSON(message: never): unknown }, response: { fromJSON(json: unknown): unknown }];

// The SDK's codecs turn protocol buffers into the JSON of 1.0 and back, so gRPC needs no checks or shapes of its own.
const METHODS: Record<string, Codecs> = {
  SendMessage: [a2a.SendMessageRequest, a2a.SendMessageResponse],
  SendStreamingMessage: [a2a.SendMessageRequest, a2a.StreamResponse],
  GetTask: [a2a.GetTaskRequest, a2a.Task],
  ListTasks: [a2a.ListTasksRequest, a2a.ListTasksResponse],
  CancelTask: [a2a.CancelTaskRequest, a2a.Task],
  SubscribeToTask: [a2a.SubscribeToTaskRequest, a2a.StreamResponse],
  CreateTaskPushNotificationConfig: [a2a.TaskPushNotificationConfig, a2a.TaskPushNotificationConfig],
  GetTaskPushNotificationConfig: [a2a.GetTaskPushNotificationConfigRequest, a2a.TaskPushNotificationConfig],
  ListTaskPushNotificationConfigs: [
    a2a.ListTaskPushNotificationConfigsRequest,
    a2a.ListTaskPushNotificationConfigsResponse,
  ],
  DeleteTaskPushNotificationConfig: [a2a.DeleteTaskPushNotificationConfigRequest, { fromJSON: () => ({}) }],
  GetExtendedAgentCard: [a2a.GetExtendedAgentCardRequest, a2a.AgentCard],
};

type GrpcCall = ServerUnaryCall<unknown, unknown> | ServerWritableStream<unknown, unknown>;

export class GrpcBinding {
  private readonly intake: GrpcIntake;

  constructor(
    private readonly operations: Operations,
    private readonly credentials: Credentials,
    private readonly quotas: Quotas,
    private readonly memory: Memory,
    private readonly settings: Settings,
  ) {
    this.intake = new GrpcIntake(memory, async (metadata) => (await this.callerOf(metadata)).organizationId, statusOf);
  }

  /** Gives the function that stops it. */
  async listen(): Promise<() => Promise<void>> {
    const { host, grpcPort, maxBodyBytes, drainSeconds } = this.settings;
    const server = new Server({
      'grpc.max_receive_message_length': maxBodyBytes,
      'grpc.keepalive_time_ms': 30_000,
      interceptors: [this.intake.intercept],
    });
    const service: Record<string, MethodDefinition<object, object>> = {};
    const handlers: UntypedServiceImplementation = {};
    for (const [name, definition] of Object.entries(A2AService)) {
      const { path, responseStream, requestDeserialize } = definition;
      service[name] = { ...definition, requestDeserialize: this.intake.measuring(requestDeserialize) } as never;
      const method = path.split('/').at(-1)!;
      handlers[name] = responseStream
        ? (call: ServerWritableStream<unknown, unknown>) => void this.stream(method, call)
        : (call: ServerUnaryCall<unknown, unknown>, done: sendUnaryData<unknown>) =>
            void this.unary(method, call, done);
    }
    server.addService(service, handlers);
    await promisify(server.bindAsync.bind(server))(
      `${host.includes(':') ? `[${host}]` : host}:${grpcPort}`,
      ServerCredentials.createInsecure(),
    );
    return async () => {
      await within(drainSeconds * 1000, promisify(server.tryShutdown.bind(server))());
      server.forceShutdown();
    };
  }

  private async unary(method: string, call: GrpcCall, done: sendUnaryData<unknown>): Promise<void> {
    try {
      const result = await this.run(method, call);
      if ('body' in result) done(null, toProto(method, result.body));
    } catch (error) {
      done(statusOf(error));
    }
  }

  private async stream(method: string, call: ServerWritableStream<unknown, unknown>): Promise<void> {
    const closed = new AbortController();
    call.on('cancelled', () => closed.abort());
    try {
      const result = await this.run(method, call);
      for await (const event of 'stream' in result ? result.stream(closed.signal) : []) {
        if (event && !call.write(toProto(method, event.body))) await once(call, 'drain', closed);
      }
      call.end();
    } catch (error) {
      if (!closed.signal.aborted) call.emit('error', statusOf(error));
    }
  }

  private async run(method: string, call: GrpcCall): Promise<Result> {
    const { metadata, request } = call;
    const connection = new EndingCall();
    call.once('cancelled', () => connection.end());
    const caller = await this.callerOf(metadata);
    await this.quotas.admitRequest(caller.organizationId);
    return this.operations.run(V1.methods.get(method)!, {
      caller: this.memory.visitor(caller, connection),
      endpoint: endpointsOf(this.settings).standard,
      dialect: negotiate(headerOf(metadata, 'a2a-version') ?? '1.0', ['1.0']),
      params: checkDepth(METHODS[method]![0].toJSON(request as never), this.settings.maxJsonDepth),
      forgetBody: () => this.intake.forget(request as object),
    });
  }

  private async callerOf(metadata: Metadata): Promise<Caller> {
    const secret = headerOf(metadata, 'x-api-key') ?? bearerToken(headerOf(metadata, 'authorization') ?? '');
    if (!secret) throw missingCredential();
    return this.credentials.authenticate(secret);
  }
}

const headerOf = (metadata: Metadata, name: string) => metadata.get(name)[0]?.toString() || undefined;

// The round trip drops undefined members, which a protobuf Struct cannot hold.
const toProto = (method: string, json: unknown): unknown =>
  METHODS[method]![1].fromJSON(JSON.parse(JSON.stringify(json)));

function statusOf(thrown: unknown) {
  const error = publicError(thrown);
  const { grpcCode, reason } = errorForms(error);
  // It travels in a trailer, which takes neither much text nor half a character.
  const details = error.message.slice(0, 1000).toWellFormed();
  const metadata = new Metadata();
  metadata.set(GRPC_STATUS_DETAILS_BIN, encodeGrpcStatusDetails(grpcCode, details, reason));
  return { code: grpcCode, details, metadata };
}
