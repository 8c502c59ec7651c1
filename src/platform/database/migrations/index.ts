import { Selling1798848000000 } from './1798848000000-selling.js';
import { Reports1798934400000 } from './1798934400000-reports.js';
import { WebhooksByBuyer1799020800000 } from './1799020800000-webhooks-by-buyer.js';

export const migrations = [
  Selling1798848000000,
  Reports1798934400000,
  WebhooksByBuyer1799020800000,
];
