import { Module } from '@nestjs/common';
import { Cards } from './cards';
import { CardsController } from './cards.controller';
import { GrpcServer } from './grpc.server';
import { JsonRpcController } from './json-rpc.controller';
import { Operations } from './operations';
import { RestController } from './rest.controller';

/** The protocol's bindings. */
@Module({
  controllers: [CardsController, JsonRpcController, RestController],
  providers: [Cards, Operations, GrpcServer],
})
export class A2aModule {}
