import type { OnApplicationShutdown } from '@nestjs/common';
import { Cluster, type Redis } from 'ioredis';
import { withDeadline } from '../async/deadline.js';
import { Unavailable } from '../errors.js';
import { createRedisClient, type RedisClient, type RedisTarget } from './redis-client.js';
import type { Script } from './script.js';

type Argument = string | number;
type ScriptCommand = (keyCount: number, keys: string[], args: Argument[]) => Promise<unknown>;

/**
 * A Redis connection for work that somebody waits on: it fails at once while Redis is away, and
 * within a deadline while Redis hangs. A script may run twice, as ioredis re-sends on a lost reply.
 */
export class RedisStore implements OnApplicationShutdown {
  readonly client: RedisClient;
  private readonly commands = new Map<Script<unknown>, ScriptCommand>();

  constructor(
    private readonly target: RedisTarget,
    private readonly deadlineMs: number,
  ) {
    this.client = createRedisClient(target, {
      lazyConnect: true,
      enableOfflineQueue: false,
      maxRetriesPerRequest: 1,
      // Dropping a silent connection turns a frozen Redis into one that is plainly down.
      socketTimeout: 2 * deadlineMs,
    });
  }

  /** Rejects with the cause if the first attempt fails. The client keeps trying either way. */
  connect(): Promise<void> {
    const ready = new Promise<void>((resolve, reject) => {
      this.client.once('ready', resolve).once('error', reject);
    });
    this.client.connect().catch(() => undefined);
    return withDeadline(ready, 10_000, 'Redis');
  }

  get isCluster(): boolean {
    return this.client instanceof Cluster;
  }

  get primaries(): Redis[] {
    return this.client instanceof Cluster ? this.client.nodes('master') : [this.client];
  }

  run<Reply>(script: Script<Reply>, keys: string[], args: Argument[] = []): Promise<Reply> {
    const command = this.commands.get(script) ?? this.define(script);
    return this.call(() => command(keys.length, keys, args)) as Promise<Reply>;
  }

  async call<Reply>(command: (client: RedisClient) => Promise<Reply>): Promise<Reply> {
    try {
      return await withDeadline(command(this.client), this.deadlineMs, 'Redis');
    } catch (cause) {
      throw new Unavailable(`The Redis of ${this.target.setting} failed`, { cause });
    }
  }

  onApplicationShutdown(): void {
    this.client.disconnect();
  }

  private define(script: Script<unknown>): ScriptCommand {
    this.client.defineCommand(script.name, { lua: script.lua });
    const command = (Reflect.get(this.client, script.name) as ScriptCommand).bind(this.client);
    this.commands.set(script, command);
    return command;
  }
}
