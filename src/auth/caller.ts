export const ROLES = ['flash-sale:staff', 'flash-sale:payments', 'flash-sale:admin'] as const;
export type Role = (typeof ROLES)[number];
export const [STAFF, PAYMENTS, ADMIN] = ROLES;

/** Whose data something is: an organization's, and perhaps one of its stores'. */
export interface Tenant {
  readonly org: string;
  readonly store: string | null;
}

/** Who a verified token says is calling. */
export class Caller {
  constructor(
    readonly id: string,
    readonly email: string | null,
    readonly roles: readonly Role[],
    readonly org: string | null,
    readonly store: string | null,
  ) {}

  has(role: Role): boolean {
    return this.roles.includes(role);
  }

  isStaffOf({ org, store }: Tenant): boolean {
    return this.has(STAFF) && this.org === org && (this.store === null || this.store === store);
  }

  handlesPaymentsOf(tenant: Tenant): boolean {
    return this.isStaffOf(tenant) || (this.has(PAYMENTS) && this.org === tenant.org);
  }

  /** The same caller, seeing no more than this store. */
  within(store: string): Caller {
    return new Caller(this.id, this.email, this.roles, this.org, store);
  }
}

/** A caller of a staff route, which admits nobody without an organization. */
export type Staff = Caller & Tenant;
