/** A fault that the operator can mend. It is shown as it stands, with no stack. */
export class SetupError extends Error {
  constructor(summary: string, faults: readonly string[] = []) {
    super([summary, ...faults.map((fault) => `  - ${fault}`)].join('\n'));
  }
}

/** A store did not answer. This never proves that the work did not happen. */
export class Unavailable extends Error {}

/** The messages of an error and its causes. Errors' other fields hold users' data, so stay out. */
export function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return [error.message, cause ? describe(cause) : ''].filter(Boolean).join(': ');
}

/** For `.catch`, where an outage has a way round it and any other fault does not. */
export function outage(error: unknown): Unavailable {
  if (error instanceof Unavailable) return error;
  throw error;
}
