import { ADMIN, Caller } from '../auth/caller.js';
import { Bus } from '../platform/bus/bus.js';
import { SetupError } from '../platform/errors.js';
import { Refusal } from '../platform/http/refusal.js';
import { AuditSale } from '../purchases/queries/audit-sale.js';
import { besideService } from './beside-service.js';

const OPERATOR = new Caller('flash-sale-cli', null, [ADMIN], null, null);

export async function audit(saleId: string): Promise<void> {
  const result = await besideService((app) =>
    app.get(Bus).execute(new AuditSale(saleId), OPERATOR),
  );
  if (result instanceof Refusal) throw new SetupError(result.detail);
  console.log(JSON.stringify(result, null, 2));
  if (!result.consistent) process.exitCode = 1;
}
