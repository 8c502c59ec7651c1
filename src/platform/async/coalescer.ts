interface Lane<T> {
  readonly running: Promise<T>;
  next?: Promise<T>;
}

/**
 * Runs one piece of work at a time for each key. Those who arrive during a run share the next one,
 * so nobody gets a result that was read before they asked.
 */
export class Coalescer<T> {
  private readonly lanes = new Map<string, Lane<T>>();

  run(key: string, work: () => Promise<T>): Promise<T> {
    const lane = this.lanes.get(key);
    if (!lane) return this.start(key, work);
    const startNext = () => this.start(key, work);
    return (lane.next ??= lane.running.then(startNext, startNext));
  }

  private start(key: string, work: () => Promise<T>): Promise<T> {
    const lane: Lane<T> = {
      running: work().finally(() => {
        if (!lane.next) this.lanes.delete(key);
      }),
    };
    this.lanes.set(key, lane);
    return lane.running;
  }
}
