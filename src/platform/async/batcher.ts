interface Batch<Item, Result> {
  readonly items: Item[];
  readonly results: Promise<Result[]>;
  readonly send: () => void;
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
    const index = batch.items.push(item) - 1;
    if (batch.items.length === this.maxSize) batch.send();
    return batch.results.then((results) => results[index] as Result);
  }

  private begin(group: Group): Batch<Item, Result> {
    const items: Item[] = [];
    let send!: () => void;
    const results = new Promise<void>((resolve) => {
      const endOfTurn = setImmediate(() => send());
      send = () => {
        clearImmediate(endOfTurn);
        this.open.delete(group);
        resolve();
      };
    }).then(() => this.run(items, group));
    const batch = { items, results, send };
    this.open.set(group, batch);
    return batch;
  }
}
