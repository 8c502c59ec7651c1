import { once } from 'node:events';
import { type AddressInfo, type Socket, connect, createServer } from 'node:net';

/** Stands before a Redis. It can let a command through, and then cut the line before the reply. */
export class LossyProxy {
  url: string;
  dropped = 0;
  dropsReplyTo?: (commands: string) => boolean;
  private readonly server = createServer({ noDelay: true }, (client) => this.relay(client));

  private constructor(private readonly redis: URL) {}

  static async before(redisUrl: string) {
    const proxy = new LossyProxy(new URL(redisUrl));
    await once(proxy.server.listen(0, proxy.redis.hostname), 'listening');
    const { port } = proxy.server.address() as AddressInfo;
    proxy.url = Object.assign(new URL(redisUrl), { port }).href;
    return proxy;
  }

  close() {
    this.server.close();
  }

  private relay(client: Socket) {
    const redis = connect({
      port: Number(this.redis.port),
      host: this.redis.hostname,
      noDelay: true,
    });
    const cut = () => [client, redis].forEach((socket) => socket.destroy());
    let isDoomed = false;
    client.on('data', (commands) => {
      isDoomed ||= this.dropsReplyTo?.(commands.toString()) ?? false;
      redis.write(commands);
    });
    redis.on('data', (replies) => {
      if (!isDoomed) return void client.write(replies);
      this.dropped++;
      cut();
    });
    for (const socket of [client, redis]) socket.on('error', cut).on('close', cut);
  }
}
