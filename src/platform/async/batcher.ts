interface Batch<Item, Result> {
  readonly items: Item[];
  readonly resolvers: ((result: Result) => void)[];
  readonly rejecters: ((error: unknown) => void)[];
}

/**
 * Gathers the items of one event-loop turn, by group, into one call.
 * `run` answers with a result for each item, in order.
 */
export class Batcher<Item, Result, Group = void> {
  private readonly open = new Map<Group, Batch<Item, Result>>();

  constructor(
    private readonly maxSize: number,
    private readonly run: (items: Item[], group: Group) => Promise<Result[]>,
  ) {}

  add(item: Item, group: Group): Promise<Result> {
    const batch = this.open.get(group) ?? this.begin(group);
    return new Promise((resolve, reject) => {
      batch.resolvers.push(resolve);
      batch.rejecters.push(reject);
      if (batch.items.push(item) === this.maxSize) void this.flush(batch, group);
    });
  }

  private begin(group: Group): Batch<Item, Result> {
    const batch: Batch<Item, Result> = { items: [], resolvers: [], rejecters: [] };
    this.open.set(group, batch);
    setImmediate(() => {
      if (this.open.get(group) === batch) void this.flush(batch, group);
    });
    return batch;
  }

  private async flush(batch: Batch<Item, Result>, group: Group): Promise<void> {
    this.open.delete(group);
    try {
      const results = await this.run(batch.items, group);
      results.forEach((result, index) => batch.resolvers[index]?.(result));
    } catch (error) {
      for (const reject of batch.rejecters) reject(error);
    }
  }
}
