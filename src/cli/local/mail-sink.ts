import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { describe } from '../../platform/errors.js';
import { LOOPBACK } from './servers/free-port.js';
import { newSecret } from './servers/secret.js';

/** An SMTP server that delivers nothing: each mail becomes a folder of files to open. */
export class MailSink {
  private readonly password = newSecret();
  private readonly smtp = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _, done) =>
      password === this.password ? done(null, { user: username }) : done(new Error('Refused')),
    onData: (mail, { envelope }, done) => {
      const recipients = envelope.rcptTo.map(({ address }) => address).join(', ');
      this.save(mail, recipients).then(() => done(), done);
    },
  }).on('error', (error) => console.error(`Mail: ${describe(error)}`));

  constructor(
    readonly folder: string,
    private readonly port: number,
  ) {}

  get url(): string {
    return `smtp://local:${this.password}@${LOOPBACK}:${this.port}`;
  }

  async start(): Promise<void> {
    await once(this.smtp.listen(this.port, LOOPBACK), 'listening');
  }

  stop(): Promise<void> {
    return new Promise((resolve) => this.smtp.close(resolve));
  }

  private async save(stream: Readable, recipients: string): Promise<void> {
    const raw = await buffer(stream);
    const { subject = '', text = '', html, attachments } = await simpleParser(raw);
    const time = new Date().toISOString().slice(0, 19);
    const folder = join(this.folder, fileName(`${time}-${randomUUID().slice(0, 8)}-${recipients}`));
    await mkdir(folder, { recursive: true });

    for (const { filename = 'attachment', content } of attachments) {
      await writeFile(join(folder, fileName(filename)), content);
    }
    await writeFile(join(folder, 'mail.eml'), raw);
    await writeFile(join(folder, 'mail.txt'), `To: ${recipients}\nSubject: ${subject}\n\n${text}`);
    // The mark tells a browser the encoding, which the mail kept in its headers.
    if (html) await writeFile(join(folder, 'mail.html'), `\uFEFF${html}`);
    console.log(`New mail: ${join(folder, html ? 'mail.html' : 'mail.txt')}`);
  }
}

function fileName(text: string): string {
  return text.replaceAll(/^\.|[^\w.@-]+/g, '-').slice(0, 100);
}
