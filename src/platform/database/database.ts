import { Injectable } from '@nestjs/common';
import pg from 'pg';
import {
  DataSource,
  QueryFailedError,
  QueryRunnerAlreadyReleasedError,
  QueryRunnerProviderAlreadyReleasedError,
  type EntityManager,
  type QueryRunner,
} from 'typeorm';
import { withDeadline } from '../async/deadline.js';
import { Unavailable } from '../errors.js';
import { Refusal } from '../http/refusal.js';
import { DATABASE_DEADLINE_MS } from './data-source.js';

/** Past this many callers waiting for a connection, more would only wait until their deadline. */
const MAX_WAITING = 2000;

/** SQLSTATEs that blame the moment, not the statement: connections, deadlocks, resources, shutdown. */
const PASSING_FAULT = /^(08|25006|25P03|40|53|55P03|57|58)/;

/** One connection, for entities or for SQL. */
export class Session {
  constructor(readonly runner: QueryRunner) {}

  get manager(): EntityManager {
    return this.runner.manager;
  }

  async query<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    return (await this.runner.query(sql, parameters, true)).records as Row[];
  }
}

/** Postgres with a deadline on everything. An outage always surfaces as `Unavailable`. */
@Injectable()
export class Database {
  private waiting = 0;

  constructor(private readonly dataSource: DataSource) {}

  query<Row>(sql: string, parameters?: unknown[], deadlineMs?: number): Promise<Row[]> {
    return this.session((session) => session.query<Row>(sql, parameters), deadlineMs);
  }

  /** Commits unless `work` throws or returns a `Refusal`. */
  transaction<T>(work: (session: Session) => Promise<T>, deadlineMs?: number): Promise<T> {
    return this.session(async (session) => {
      const { runner } = session;
      await runner.startTransaction();
      try {
        const result = await work(session);
        if (!(result instanceof Refusal)) await runner.commitTransaction();
        return result;
      } finally {
        if (runner.isTransactionActive && !runner.isReleased) await runner.rollbackTransaction();
      }
    }, deadlineMs);
  }

  async session<T>(
    work: (session: Session) => Promise<T>,
    deadlineMs = DATABASE_DEADLINE_MS,
  ): Promise<T> {
    if (this.waiting >= MAX_WAITING) throw new Unavailable('Postgres has too much waiting work');
    const runner = this.dataSource.createQueryRunner();
    let inUse: pg.Client | undefined;
    let abandoned = false;

    const run = async () => {
      try {
        inUse = await this.connect(runner);
        if (abandoned) throw new Unavailable('Postgres gave a connection too late');
        return await work(new Session(runner));
      } finally {
        inUse = undefined;
        await runner.release();
      }
    };

    try {
      return await withDeadline(run(), deadlineMs, 'Postgres');
    } catch (error) {
      // Closing the connection rolls late work back, and keeps a dead one out of the pool.
      abandoned = true;
      void inUse?.end();
      throw isOutage(error) ? new Unavailable('Postgres failed', { cause: error }) : error;
    }
  }

  private async connect(runner: QueryRunner): Promise<pg.Client> {
    this.waiting++;
    try {
      return (await runner.connect()) as pg.Client;
    } catch (cause) {
      throw new Unavailable('Postgres gave no connection', { cause });
    } finally {
      this.waiting--;
    }
  }
}

function isOutage(error: unknown): boolean {
  if (error instanceof QueryFailedError) {
    const cause: unknown = error.driverError;
    return !(cause instanceof pg.DatabaseError) || PASSING_FAULT.test(cause.code ?? '');
  }
  return (
    error instanceof QueryRunnerAlreadyReleasedError ||
    error instanceof QueryRunnerProviderAlreadyReleasedError
  );
}

/** The row of a statement that always gives exactly one. */
export function only<Row>([row]: Row[]): Row {
  if (row === undefined) throw new Error('A statement that must give a row gave none');
  return row;
}
