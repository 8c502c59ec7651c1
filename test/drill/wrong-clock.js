// Preloaded into a replica as wrong-clock.js?ms=420000, it puts that process's clock out.
const errorMs = Number(new URL(import.meta.url).searchParams.get('ms'));
const trueNow = Date.now;

Date.now = () => trueNow() + errorMs;
globalThis.Date = new Proxy(Date, {
  construct: (TrueDate, args, newTarget) =>
    Reflect.construct(TrueDate, args.length > 0 ? args : [Date.now()], newTarget),
});
