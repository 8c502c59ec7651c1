export type PolicyName = 'buyer' | 'staff' | 'anonymous';

export class Policy {
  readonly header: string;
  readonly windowMs: number;

  constructor(
    readonly name: PolicyName,
    readonly quota: number,
    readonly windowSeconds: number,
  ) {
    this.header = `"${name}";q=${quota};w=${windowSeconds}`;
    this.windowMs = windowSeconds * 1000;
  }
}

export interface Verdict {
  /** Requests left after this one; negative when this one is refused. */
  readonly remaining: number;
  /** Until more quota is free. */
  readonly resetMs: number;
  /** Redis did not answer, so only this replica's requests were counted. */
  readonly isLocal?: true;
}
