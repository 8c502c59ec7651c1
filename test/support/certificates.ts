import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Certificates {
  caFile: string;
  certFile: string;
  keyFile: string;
}

/** A new authority, and a certificate from it for the loopback address. */
export function makeCertificates(folder: string): Certificates {
  const openssl = (args: string) =>
    execFileSync('openssl', args.split(' '), { cwd: folder, stdio: 'pipe' });
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes';
  writeFileSync(join(folder, 'names.cnf'), 'subjectAltName = IP:127.0.0.1, DNS:localhost\n');
  openssl(`req -x509 ${newKey} -subj /CN=test-authority -days 2 -keyout ca.key -out ca.crt`);
  openssl(`req ${newKey} -subj /CN=localhost -keyout server.key -out server.csr`);
  openssl(
    'x509 -req -in server.csr -CA ca.crt -CAkey ca.key -set_serial 1 -days 2 ' +
      '-extfile names.cnf -out server.crt',
  );
  return {
    caFile: join(folder, 'ca.crt'),
    certFile: join(folder, 'server.crt'),
    keyFile: join(folder, 'server.key'),
  };
}
