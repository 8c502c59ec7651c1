import { Injectable } from '@nestjs/common';

/** Another replica's worker says nothing when it commits, so winners look again this often. */
const POLL_MS = 25;

/** Tells waiting winners when to look for their purchase. They all wake together, and share a query. */
@Injectable()
export class CommitSignal {
  private upcoming?: Promise<void>;
  private wake?: () => void;
  private timer?: NodeJS.Timeout;

  next(): Promise<void> {
    return (this.upcoming ??= new Promise((resolve) => {
      this.wake = resolve;
      this.timer = setTimeout(() => this.announce(), POLL_MS);
    }));
  }

  announce(): void {
    clearTimeout(this.timer);
    this.upcoming = undefined;
    this.wake?.();
  }
}
