import { ApiProperty } from '@nestjs/swagger';
import { About, Count, Omittable, OneOf } from '../platform/http/fields.js';
import { STATUS_BY_CODE, type FieldError, type RefusalCode } from '../platform/http/refusal.js';

class FieldProblem implements FieldError {
  @ApiProperty()
  readonly field!: string;

  @ApiProperty()
  readonly message!: string;
}

/** The body of a `Refusal`. */
export class Problem {
  @ApiProperty()
  readonly title!: string;

  @Count()
  readonly status!: number;

  @About('Stable, so programs may branch on it.')
  @OneOf(Object.keys(STATUS_BY_CODE))
  readonly code!: RefusalCode;

  @About('For people. Its wording may change.')
  readonly detail!: string;

  @About('Comes with `invalid_request`.')
  @Omittable()
  @ApiProperty({ type: [FieldProblem] })
  readonly errors?: FieldProblem[];
}
