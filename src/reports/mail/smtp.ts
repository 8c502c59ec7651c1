import { createTransport, type NodemailerError, type SendMailOptions } from 'nodemailer';

/** Also the most mails that one crash can repeat. */
export const SMTP_CONNECTIONS = 5;

/** Replies that blame this sender, such as for a missing login. The operator can mend those. */
const SENDER_AT_FAULT = /^5(30|54)|\b5\.[47]\.\d|relay|auth|quota|limit/i;

/** `deferred` is the server's "not now" to this mail. `outage` says nothing about the mail. */
export interface Outcome {
  readonly result: 'sent' | 'undeliverable' | 'deferred' | 'outage';
  readonly replyCode?: number;
  /** Never holds a recipient's address. */
  readonly cause?: string;
}

/** A few connections to the mail server, for as long as there is mail to send. */
export class Smtp {
  private readonly transport;
  private readonly domain: string;

  constructor(url: string, from: string) {
    this.domain = from.replace(/^.*@|>$/g, '');
    this.transport = createTransport(
      {
        url,
        pool: true,
        maxConnections: SMTP_CONNECTIONS,
        // The queue does the retrying, and keeps count.
        maxRequeues: 0,
        connectionTimeout: 10_000,
        greetingTimeout: 10_000,
        socketTimeout: 60_000,
      },
      { from, headers: { 'Auto-Submitted': 'auto-generated' } },
    );
  }

  async send(messageId: string, mail: SendMailOptions): Promise<Outcome> {
    try {
      await this.transport.sendMail({ ...mail, messageId: `<${messageId}@${this.domain}>` });
      return { result: 'sent' };
    } catch (error) {
      return judge(error as NodemailerError);
    }
  }

  /** Mail that is still on its way ends as an outage. */
  close(): void {
    this.transport.close({ force: true });
  }
}

function judge({
  command,
  responseCode: replyCode,
  response = '',
  message,
}: NodemailerError): Outcome {
  const isAboutThisMail = (command === 'RCPT TO' || command === 'DATA') && replyCode !== 421;
  if (!isAboutThisMail || !replyCode) {
    return { result: 'outage', replyCode, cause: withoutAddresses(message) };
  }
  // The reply repeats the address, and author@… says nothing about authentication.
  const blamesSender = SENDER_AT_FAULT.test(withoutAddresses(response));
  const isFinal = command === 'RCPT TO' && replyCode >= 500 && !blamesSender;
  const cause = `the server answered ${command} with ${replyCode}`;
  return { result: isFinal ? 'undeliverable' : 'deferred', replyCode, cause };
}

function withoutAddresses(text: string): string {
  return text.replaceAll(/\S+@\S+/g, '<address>');
}
