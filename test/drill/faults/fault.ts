import type { Scene } from '../scene.js';
import type { Stage, StageName } from '../stages.js';

type Act = (scene: Scene, stage: Stage) => Promise<unknown>;

export interface Fault {
  stage: StageName;
  /** No request may fail, or even be left pending. */
  isHarmless?: boolean;
  /** Redis loses or misses writes, so its answers may lag until the recovery is due. */
  setsRedisBack?: boolean;
  /** Runs as the sale opens. */
  prepare?: Act;
  /** Does the damage, and returns once both stores can serve again. */
  strike: Act;
  /** Makes the stage whole for the next drill, after this one has been judged. */
  restore?: (stage: Stage) => Promise<unknown>;
}

/** Longer than every deadline and lease that a request depends on. */
export const FREEZE_MS = 4000;
