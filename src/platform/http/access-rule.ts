export type AccessRule =
  | { readonly kind: 'unguarded' }
  | { readonly kind: 'public' }
  | { readonly kind: 'signed-in'; readonly anyRoleOf?: readonly string[] };

// Every guard asks on every request, and reflected metadata is several times slower to read.
const rules = new WeakMap<object, AccessRule>();

export function accessRuleOf(routeHandler: object): AccessRule | undefined {
  return rules.get(routeHandler);
}

export function Access(rule: AccessRule): MethodDecorator {
  return (_target, _key, { value }) => void rules.set(value as object, rule);
}

/** Anyone may call it, without limit: for probes and static files, which cost no store anything. */
export const Unguarded = () => Access({ kind: 'unguarded' });
