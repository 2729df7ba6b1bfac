import { Settings } from '@blotter/config';
import { Credentials } from '@blotter/identity';
import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Memory } from '../access/memory';
import { Quotas } from '../access/quotas';
import { Operations } from './operations';

/** Starts the gRPC binding where it is switched on. Its libraries are not loaded otherwise. */
@Injectable()
export class GrpcServer implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private stop?: () => Promise<void>;

  constructor(
    private readonly operations: Operations,
    private readonly credentials: Credentials,
    private readonly quotas: Quotas,
    private readonly memory: Memory,
    private readonly settings: Settings,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    if (!this.settings.grpcPort || this.settings.protocolMode === 'v03_only') return;
    const { GrpcBinding } = await import('./grpc-binding.js');
    this.stop = await new GrpcBinding(
      this.operations,
      this.credentials,
      this.quotas,
      this.memory,
      this.settings,
    ).listen();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.stop?.();
  }
}
