import { Injectable } from '@nestjs/common';
import { Coalescer } from '../../platform/async/coalescer.js';
import { Bus } from '../../platform/bus/bus.js';
import { SettleWins } from '../commands/settle-wins.js';
import { StockMirror } from '../stock/stock-mirror.js';
import { StockSync } from '../stock/stock-sync.js';
import type { Win } from '../win.js';
import { WaitingRoom } from './waiting-room.js';

const BATCH_SIZE = 500;

/** "Settle and sync this sale": all that a job, the tick or anything else ever asks for. */
@Injectable()
export class Settler {
  private readonly runs = new Coalescer<void>();

  constructor(
    private readonly bus: Bus,
    private readonly mirror: StockMirror,
    private readonly stockSync: StockSync,
    private readonly waitingRoom: WaitingRoom,
  ) {}

  /** Ends once every win that was pending at the call is in Postgres. */
  settle(saleId: string): Promise<void> {
    return this.runs.run(saleId, async () => {
      let wins: Win[];
      do {
        wins = await this.mirror.pendingWins(saleId, BATCH_SIZE);
        if (wins.length > 0) {
          await this.waitingRoom.follow(this.bus.execute(new SettleWins(saleId, wins)));
        }
        await this.stockSync.sync(saleId);
      } while (wins.length === BATCH_SIZE);
    });
  }
}
