import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { LOOPBACK, freePort } from '../../src/cli/local/servers/free-port.js';

export const OWNER = 'owner@shop.example';

/** A real SMTP server that keeps what it accepts. */
export class Mailbox {
  mails = [];
  /** The reply to RCPT TO, such as `[550, 'No such user']`, by address. */
  readonly refusals = new Map<string, [number, string]>();
  /** Mails that have arrived during `hold`, and are neither accepted nor refused. */
  held = 0;
  private gate?: { after: number; accepts: Promise<boolean> };
  private server: SMTPServer;
  private port: number;

  get env() {
    return {
      SMTP_URL: `smtp://${LOOPBACK}:${this.port}`,
      MAIL_FROM: 'The Shop <shop@shop.example>',
      REPORT_RECIPIENTS: OWNER,
    };
  }

  get recipients() {
    return this.mails.flatMap(({ rcptTo }) => rcptTo).sort((a, b) => a.localeCompare(b));
  }

  to(address: string) {
    return this.mails.filter(({ rcptTo }) => rcptTo.includes(address));
  }

  async start() {
    this.port ??= await freePort();
    this.server = new SMTPServer({
      disabledCommands: ['STARTTLS', 'AUTH'],
      disableReverseLookup: true,
      closeTimeout: 100,
      onRcptTo: ({ address }, _, done) => {
        const [responseCode, text] = this.refusals.get(address) ?? [];
        done(text ? Object.assign(new Error(`${text}: ${address}`), { responseCode }) : undefined);
      },
      onData: (stream, { envelope }, done) => {
        const rcptTo = envelope.rcptTo.map(({ address }) => address);
        simpleParser(stream)
          .then((mail) => this.receive({ ...mail, rcptTo }))
          .then(() => done(), done);
      },
    });
    // Tests kill its clients.
    this.server.on('error', () => {});
    await once(this.server.listen(this.port, LOOPBACK), 'listening');
  }

  stop() {
    return new Promise<void>((resolve) => this.server.close(resolve));
  }

  /** Leaves the sender waiting once `after` mails are in. */
  hold(after: number) {
    let decide: (accept: boolean) => void;
    this.held = 0;
    this.gate = { after, accepts: new Promise((resolve) => (decide = resolve)) };
    return {
      /** Later mail passes, while the held mail still waits. */
      admitOthers: () => (this.gate = undefined),
      end: (accept: boolean) => {
        this.gate = undefined;
        decide(accept);
      },
    };
  }

  private async receive(mail: object) {
    if (this.gate && this.mails.length >= this.gate.after) {
      this.held++;
      if (!(await this.gate.accepts)) throw new Error('Dropped');
    }
    this.mails.push(mail);
  }
}

export function useMailbox() {
  const mailbox = new Mailbox();
  beforeAll(() => mailbox.start());
  afterAll(() => mailbox.stop());
  return mailbox;
}
