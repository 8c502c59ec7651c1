import { About, Omittable, OneOf } from './fields.js';
import type { StoreState } from './health.js';

const State = () => OneOf(['up', 'down'] satisfies StoreState[]);

export class LivenessView {
  @OneOf(['ok'])
  readonly status!: 'ok';
}

export class ReadinessView {
  @About('A store that is down makes it `degraded`, but leaves the replica in service.')
  @OneOf(['ok', 'degraded'])
  readonly status!: 'ok' | 'degraded';

  @State()
  readonly postgres!: StoreState;

  @State()
  readonly redis!: StoreState;

  @Omittable()
  @State()
  readonly cache?: StoreState;
}
