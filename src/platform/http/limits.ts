export const BODY_LIMIT_BYTES = 16 * 1024;

/** How long a client may take to send a whole request. */
export const REQUEST_TIMEOUT_MS = 10_000;

/** How long the service may take to begin its answer, so that a client has it within 3 s. */
export const ANSWER_TIMEOUT_MS = 2500;

/** Longer than the minute that balancers keep idle connections, so that they close first. */
export const KEEP_ALIVE_MS = 72_000;

/** The longest subject, organization, store, SKU or payment reference. */
export const MAX_ID_LENGTH = 255;
