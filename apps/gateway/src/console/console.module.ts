import { Organizations } from '@blotter/identity';
import { Module } from '@nestjs/common';
import { PagesController } from './pages.controller';
import { SearchController } from './search.controller';
import { Statistics } from './statistics';
import { StatisticsController } from './statistics.controller';

/** The console's pages, and the two APIs that it needs besides A2A and the admin API. */
@Module({
  controllers: [PagesController, SearchController, StatisticsController],
  providers: [Statistics, Organizations],
})
export class ConsoleModule {}
