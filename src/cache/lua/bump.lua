-- Makes the entries under some counters of one name unreachable.
--
-- KEYS   the counters
-- Reply  nothing
--
-- A missing counter stays missing, since the next read seeds it at random. For the same reason,
-- deleting one works as well as INCR, which a full Redis or a corrupt value would refuse.

for _, counter in ipairs(KEYS) do
  if redis.call('EXISTS', counter) == 1 and type(redis.pcall('INCR', counter)) ~= 'number' then
    redis.call('DEL', counter)
  end
end
