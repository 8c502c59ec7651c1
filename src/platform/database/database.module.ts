import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { DataSource } from 'typeorm';
import { Config } from '../config/config.js';
import { SetupError } from '../errors.js';
import { dataSourceOptions } from './data-source.js';
import { Database } from './database.js';
import { connect, migrate } from './migrate.js';

@Module({
  imports: [
    TypeOrmModule.forRootAsync({
      inject: [Config],
      useFactory: async (config: Config) => {
        if (config.MIGRATE_ON_START) await migrate(config);
        return { ...dataSourceOptions(config), autoLoadEntities: true, toRetry: () => false };
      },
      dataSourceFactory: async (options) => {
        if (!options) throw new TypeError('TypeORM gave no options');
        const dataSource = await connect(new DataSource(options));
        if (await dataSource.showMigrations()) {
          throw new SetupError('The database is behind this version. Run "flash-sale migrate".');
        }
        return dataSource;
      },
    }),
  ],
  providers: [Database],
  exports: [Database],
})
export class DatabaseModule {}
