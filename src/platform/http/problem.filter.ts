import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Unavailable } from '../errors.js';
import { logFault } from '../telemetry/log.js';
import { BODY_LIMIT_BYTES } from './limits.js';
import { Refusal, RefusalError, invalid, notFound, unavailable } from './refusal.js';

const STORE_DOWN = unavailable('A store that this request needs did not answer.');
const TOO_LARGE = new Refusal('payload_too_large', `The body is over ${BODY_LIMIT_BYTES} bytes.`);
const FAULT = new Refusal('internal_error', 'The service failed. The fault is in its log.');

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    void refusalFor(error).send(host.switchToHttp().getResponse<FastifyReply>());
  }
}

function refusalFor(error: unknown): Refusal {
  if (error instanceof RefusalError) return error.refusal;

  const status = statusOf(error);
  if (status === 404) return notFound('route');
  if (status === 413) return TOO_LARGE;
  if (status < 500 && error instanceof Error) {
    return invalid({ field: 'request', message: error.message });
  }

  logFault('Http', error);
  return error instanceof Unavailable ? STORE_DOWN : FAULT;
}

function statusOf(error: unknown): number {
  if (error instanceof HttpException) return error.getStatus();
  return error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
}
